"""Who may watch what on a stream of several subjects."""

from baccarat import tables
from baccarat.views import events
from tests.support.admin import office


def subjects(client, *paths):
    return client.get("/live/events/", {"watch": paths})[events.SUBJECTS_HEADER].split(",")


def test_each_subject_has_the_rights_of_its_own_route(client, cast):
    table = cast.studio
    paths = [f"/tables/studio/{page}events/" for page in ("scoreboard/", "", "console/")]
    board, seat, console = (f"{page}:{table.pk}:en" for page in ("scoreboard", "table", "console"))
    assert subjects(client, *paths) == [board, "", ""]
    assert subjects(office(cast.player), *paths) == [board, seat, ""]
    assert subjects(office(cast.dealer), *paths) == [board, seat, console]

    table.slug = "salon"
    tables.configure(cast.manager, table, table.rule_set.terms)
    assert subjects(office(cast.dealer), *paths) == [board, seat, console]


def test_only_streams_can_be_watched_and_only_so_many(cast):
    client, private = office(cast.player), f"/tables/{cast.signature.slug}/"
    others = ["", "/", "nowhere", "/live/events/", "/tables/nowhere/events/", private, f"{private}events/"]
    assert subjects(client, *others, "/lobby/events/") == [""] * len(others) + ["lobby::en"]
    for count in (0, events.MAX_SUBJECTS + 1):
        assert client.get("/live/events/", {"watch": ["/lobby/events/"] * count}).status_code == 400
