"""Patterns on the pages and in the API, and what the boards may not give away."""

import re

from accounts.controls import switches
from baccarat.display import live_table
from baccarat.views import events
from tests.support import floor
from tests.support.boards import deal_results
from tests.support.cast import play_to
from tests.support.tables import call_last_round


def show_patterns(cast, shown):
    switches.change(cast.admin, False, 0, False, "The regulator", show_patterns=shown)


def named(html):
    return re.findall(r'data-pattern="(\w+)"', html)


def test_a_live_table_and_its_scoreboard_follow_the_switch(cast, api):
    deal_results(cast, "BPTBP")
    for shown in (True, False, True):
        expected = ["ping_pong"] * shown
        table = events.render(events.Subject("table", cast.studio.pk))["boards"]
        scoreboard = events.render(events.Subject("scoreboard", cast.studio.pk))["roads"]
        for html in (table, scoreboard):
            assert named(html) == expected
            assert ("Predicts nothing" in html) == shown
        assert api(cast.player).get("tables/studio/").json()["patterns"] == expected
        show_patterns(cast, not shown)


def test_a_finished_shoes_pattern_is_named_nowhere(cast):
    def everywhere():
        pk = cast.studio.pk
        parts = [("lobby", None, f"table-{pk}"), ("tile", pk, "road"), ("table", pk, "boards")]
        return [named(events.render(events.Subject(page, table))[part]) for page, table, part in parts]

    deal_results(cast, "BBBB")
    assert everywhere() == [["banker_streak"]] * 3
    call_last_round(floor.in_play(cast.studio).shoe)
    deal_results(cast, "B")
    assert everywhere() == [[]] * 3


def test_a_private_tables_patterns_are_the_players_own(cast, api, client):
    def stamp():
        return re.search(r'"stamp": "(\w+)"', client.get("/tables/signature/pulse/").text)[1]

    for _ in range(4):
        play_to("player", cast.player, cast.signature, tie="1")
    client.force_login(cast.player)
    assert api(cast.player).get("tables/signature/").json()["patterns"] == ["player_streak"]
    assert api(cast.rival).get("tables/signature/").json()["patterns"] == []
    assert named(client.get("/tables/signature/").text) == ["player_streak"]

    before = stamp()
    show_patterns(cast, False)
    assert stamp() != before
    assert named(client.get("/tables/signature/state/").text) == []
    assert api(cast.player).get("tables/signature/").json()["patterns"] == []


def test_the_boards_and_their_asked_marks_know_nothing_of_the_round_being_dealt(cast):
    seen = set()
    for winner in ("banker", "player"):
        table = floor.table_where(cast, lambda coup, winner=winner: coup.score.winner == winner, slug=winner)
        seen.add(live_table.table_events(table.pk)["boards"])
        floor.reveal(table)
        seen.add(live_table.table_events(table.pk)["boards"])
    assert len(seen) == 1
    floor.finish(table)
    assert live_table.table_events(table.pk)["boards"] not in seen
