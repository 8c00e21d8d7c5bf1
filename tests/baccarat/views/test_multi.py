import re

import pytest

from baccarat.display import live_table, tile
from baccarat.models import Session, Table
from baccarat.play import chosen_tables
from baccarat.terms import Terms
from baccarat.views import events
from tests.support import floor
from tests.support.tables import rename


@pytest.fixture
def seven(cast, client):
    client.force_login(cast.player)
    return [cast.new_table(slug, Terms.preset("commission"), mode="shared") for slug in "abcdefg"]


def shown(client, query=""):
    return "".join(re.findall(r'data-table="(.*?)"', client.get(f"/multi/{query}").text))


def test_a_newcomer_gets_six_open_tables_with_favourites_first(client, cast, seven):
    _ = cast.signature
    assert shown(client) == "abcdef"
    chosen_tables.set_favourite(cast.player, seven[6], True)
    Table.objects.filter(slug="a").update(state="paused")
    assert shown(client) == "gbcdef"


def test_a_choice_is_remembered_through_a_rename_and_an_address_does_not_change_it(client, cast, seven):
    chosen = client.post("/multi/tables/", {"shown": "e,c", "tables": ["a", "c", "e", "a"]})
    assert chosen.url == "/multi/?tables=e,c,a"
    rename(cast, seven[2], "x")
    assert shown(client, "?tables=b,c,x") == "bx"
    assert shown(client) == "exa"
    client.post("/multi/tables/", {"shown": "e,c,a"})
    assert shown(client) == ""


@pytest.mark.parametrize(("slugs", "status"), [("a,b,c,d,e,f,g", 400), ("a,none", 404), ("a,signature", 409)])
def test_a_bad_choice_is_refused_and_changes_nothing(client, cast, seven, slugs, status):
    _ = cast.signature
    assert client.get("/multi/", {"tables": slugs}).status_code == status
    assert client.post("/multi/tables/", {"tables": slugs.split(",")}).status_code == status
    assert shown(client) == "abcdef"


def test_removing_a_table_leaves_it_and_leaving_leaves_them_all(client, cast, seven):
    def seated():
        return sorted(Session.objects.filter(ended_at=None).values_list("table__slug", flat=True))

    for table in seven[:3]:
        floor.bet(cast.player, table, tie="1")
        floor.finish(table)
    client.post("/multi/tables/", {"shown": "a,b,c", "tables": ["a", "b"]})
    assert seated() == ["a", "b"]
    assert client.post("/multi/leave/", {"shown": "a,b"}).url == "/"
    assert seated() == []


def test_a_tile_knows_no_more_than_the_tables_page_and_starts_its_clock(cast):
    table = cast.main_floor
    events.attend(events.Subject("lobby"))
    assert floor.in_play(table).due_at is None
    events.attend(events.Subject("tile", table.pk))
    assert floor.in_play(table).due_at

    floor.bet(cast.player, table, player="5")
    for _ in range(3):
        floor.step(table)
        assert tile.events(table.pk)["state"] == live_table.table_events(table.pk)["state"]
