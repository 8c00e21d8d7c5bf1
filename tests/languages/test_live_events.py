"""Live events, through a real server."""

from contextlib import ExitStack

import httpx

from baccarat.views import events
from casino.ops.local.ports import LOOPBACK
from tests.support.admin import office
from tests.support.serving import serving

BEAD_PLATE = {"en": "Bead Plate", "zh-hans": "珠盘路", "zh-hant": "珠盤路"}


def test_the_viewers_of_a_language_share_one_rendering(transactional_db, cast, monkeypatch):
    from casino.server import application

    rendered, render = set(), events.render
    monkeypatch.setattr(events, "render", lambda subject: rendered.add(subject) or render(subject))
    table, players = cast.studio, [cast.player, cast.new_player("player2")]
    with (
        serving(application) as port,
        httpx.Client(base_url=f"http://{LOOPBACK}:{port}", timeout=60, trust_env=False) as site,
        ExitStack() as streams,
    ):
        for player in players:
            login = {"Cookie": f"sessionid={office(player).cookies['sessionid'].value}"}
            for code, name in BEAD_PLATE.items():
                stream = site.stream("GET", f"/tables/studio/events/?lang={code}", headers=login)
                lines = streams.enter_context(stream).iter_lines()
                streams.callback(lines.close)
                assert "event: boards" in lines
                boards = "".join(iter(lines.__next__, ""))
                assert [each for each in BEAD_PLATE.values() if each in boards] == [name]
    assert rendered == {events.Subject("table", table.pk, (code,)) for code in BEAD_PLATE}
