"""Which pages load the video's script, and may connect to its origin."""

import pytest

from baccarat.models import Table

ORIGIN = "https://video.example.com:8443"


def connect_sources(answer):
    directives = [each.split() for each in answer["Content-Security-Policy"].split(";")]
    return next(set(sources) for name, *sources in directives if name == "connect-src")


def store(table, address):
    Table.objects.filter(pk=table.pk).update(video_url=address)


def test_only_the_pages_that_play_it_get_its_script_and_origin(cast, client):
    store(cast.studio, f"{ORIGIN}/studio/whep?key=1")
    client.force_login(cast.admin)
    playing = ["/tables/studio/", "/tables/studio/scoreboard/"]
    floor = cast.main_floor.get_absolute_url()
    for path in [*playing, "/", "/tables/studio/console/", floor, f"{floor}scoreboard/"]:
        answer = client.get(path)
        assert connect_sources(answer) == ({"'self'", ORIGIN} if path in playing else {"'self'"}), path
        assert answer["Content-Security-Policy"].count("example.com") == (path in playing)
        assert ("js/video/" in answer.text) == (path in playing)


@pytest.mark.parametrize("host", ["a.example; script-src *", "*", "a.example b.example", "a.example,b"])
def test_an_address_that_was_stored_unchecked_stays_out_of_the_header(cast, client, host):
    plain = client.get(f"{cast.studio.get_absolute_url()}scoreboard/")["Content-Security-Policy"]
    store(cast.studio, f"https://{host}/whep")
    answer = client.get("/tables/studio/scoreboard/")
    assert "js/video/" in answer.text
    assert answer["Content-Security-Policy"] == plain
