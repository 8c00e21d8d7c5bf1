import re
from unittest import mock

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import translation
from django.utils.html import strip_tags

from accounts.models import House, User
from accounts.protection import breaks
from baccarat import tables
from baccarat.display import awareness, lobby_cards
from baccarat.models import Session
from baccarat.play import chosen_tables, dealer, preferences
from baccarat.tables import stopping
from baccarat.terms import Terms
from baccarat.views import lobby
from tests.support import floor
from tests.support.cast import play
from tests.support.lobby import deal
from tests.support.protection import switch
from tests.support.tables import void


def words(html):
    return " ".join(strip_tags(html.replace("><", "> <")).split())


def now_at(table):
    return words(lobby.live_events()[f"phase-{table.pk}"])


def road_at(table):
    """The words around the table's road."""
    return words(lobby.live_events()[f"table-{table.pk}"])


def listed(client, path="/"):
    return re.findall(r'data-slug="(.*?)"', client.get(path).text)


def test_no_table_invites_bets_while_gaming_is_stopped(client, cast):
    table, private = cast.main_floor, cast.signature
    floor.bet(cast.player, table, tie="5")  # A round with a bet stays open through a stop.
    invitation = f"Round {floor.in_play(table).pk} · Bets open"
    assert now_at(table).startswith(invitation)

    stopping.stop_all(cast.manager, "A fire drill")
    page = client.get("/").text
    assert page.count("All gaming is stopped for now.") == 2
    assert "Bets open" not in page
    assert "data-due-at" not in page
    assert now_at(private) == "All gaming is stopped for now."

    stopping.resume_all(cast.manager, "It is over")
    assert now_at(table).startswith(invitation)
    stopping.stop_table(cast.manager, table.pk, "A break")
    assert now_at(table).startswith("This table is paused.")


def test_a_card_names_the_bets_that_its_limits_are_for(client, cast):
    _ = cast.main_floor
    assert "Player, Banker $1 – $5,000" in words(client.get("/").text)


def test_an_open_lobby_is_drawn_afresh_when_a_table_is_renamed(cast):
    table, drawn = cast.main_floor, lobby.live_events()["tables"]
    table.name = "Salon"
    tables.configure(cast.manager, table, table.rule_set.terms)
    assert lobby.live_events()["tables"] != drawn


def test_an_open_lobby_learns_of_the_one_table_switch(client, cast):
    _, drawn = cast.studio, lobby.live_events()["tables"]
    switch(cast, one_table_at_a_time=True)
    assert lobby.live_events()["tables"] != drawn
    assert "one table at a time" in client.get("/lobby/cards/").text


def test_a_shoes_last_round_stays_on_the_road_until_a_new_shoe(cast):
    table = cast.studio
    round = dealer.close_betting(cast.dealer, floor.in_play(table).pk)
    dealer.call_last_round(cast.dealer, round.pk)
    assert road_at(table) == "B 0 P 0 T 0"
    dealer.submit_cards(cast.dealer, round.pk, floor.NATURAL)
    assert road_at(table) == "The road shows the finished shoe. B 0 P 1 T 0"
    assert now_at(table) == "No round in play"

    dealer.start_shoe(cast.dealer, table.pk)
    assert road_at(table) == "B 0 P 0 T 0"
    assert now_at(table) == f"Round {floor.in_play(table).pk} · Bets open · New shoe"


def test_counts_and_patterns_follow_each_round_a_void_the_language_and_the_switch(client, cast):
    table = cast.studio
    *_, last = deal(cast, table, "PTBBBB")
    assert road_at(table) == "B 4 P 1 T 1 Banker streak"
    with translation.override("zh-hant"):
        assert road_at(table) == "莊 4 閒 1 和 1 長莊"
    page, drawn = client.get("/").text, lobby.live_events()["tables"]
    assert 'data-filter="pattern"' in page
    assert "They predict nothing" in page

    House.objects.update(show_patterns=False)
    assert road_at(table) == "B 4 P 1 T 1"
    assert not re.search('data-filter="pattern"|predict nothing|Banker streak', client.get("/").text)
    assert lobby.live_events()["tables"] != drawn

    void(cast, last)
    assert road_at(table) == "B 3 P 1 T 1"


def test_a_countdown_is_shown_only_once_it_runs(cast):
    table = cast.main_floor
    assert "data-due-at" not in lobby.live_events()[f"phase-{table.pk}"]
    due_at = floor.bet(cast.player, table, tie="5").round.due_at
    assert f'data-due-at="{awareness.timestamp(due_at)}"' in lobby.live_events()[f"phase-{table.pk}"]


def test_one_tables_round_draws_and_sends_only_that_table(cast):
    first, *_ = [cast.new_table(f"t{n}", Terms.preset("commission"), mode="shared") for n in range(30)]
    before = lobby.live_events()
    with CaptureQueriesContext(connection) as queries:
        assert lobby.live_events() == before
    assert len(queries) <= 3

    floor.finish(first)
    with mock.patch.object(lobby_cards, "render_to_string", wraps=lobby_cards.render_to_string) as draw:
        after = lobby.live_events()
    assert draw.call_count == 2
    assert {name for name in after if after[name] != before[name]} == {
        f"table-{first.pk}",
        f"phase-{first.pk}",
    }


def test_a_private_road_is_shown_to_its_player_alone(client, cast):
    play(cast.player, cast.super_six, tie="1")
    client.force_login(cast.player)
    assert "B 0 P 0 T 0" not in words(client.get("/").text)
    client.force_login(cast.rival)
    assert "B 0 P 0 T 0" in words(client.get("/").text)
    assert f"table-{cast.super_six.pk}" not in lobby.live_events()


def test_favourites_come_first_and_are_safe_to_repeat(client, cast):
    _ = cast.signature, cast.main_floor, cast.studio
    client.force_login(cast.player)
    for _ in range(2):
        assert client.post("/tables/studio/favourite/", {"favourite": "on"}).status_code == 204
    assert listed(client) == ["studio", "main-floor", "signature"]

    # Another tab knows nothing of that.
    chosen_tables.set_favourite(cast.player, cast.main_floor, True)
    preferences.store(cast.player, {"speed": "turbo"})
    assert listed(client, "/lobby/cards/") == ["main-floor", "studio", "signature"]
    assert client.post("/tables/studio/favourite/", {"favourite": "yes"}).status_code == 400
    client.post("/tables/studio/favourite/", {"favourite": "off"})
    assert listed(client) == ["main-floor", "studio", "signature"]
    assert listed(client, "/lobby/cards/?pick") == ["main-floor", "studio"]
    assert preferences.of(User.objects.get(pk=cast.player.pk))["speed"] == "turbo"


@pytest.mark.parametrize(
    ("to", "address", "is_left"),
    [("studio", "/tables/studio/", True), ("", "/multi/", True), ("signature", "/tables/signature/", False)],
)
def test_changing_table_leaves_this_one(client, cast, to, address, is_left):
    play(cast.player, cast.signature, tie="1")
    client.force_login(cast.player)
    assert client.post("/tables/signature/switch/", {"to": f"no-{cast.studio.slug}"}).status_code == 404
    assert Session.objects.get().ended_at is None
    assert client.post("/tables/signature/switch/", {"to": to}).url == address
    assert (Session.objects.get().ending == Session.Ending.LEFT) == is_left


@pytest.mark.parametrize("path", ["/", "/lobby/cards/", "/multi/"])
def test_a_player_on_a_break_is_shown_no_tables(client, cast, path):
    client.force_login(cast.player)
    assert cast.studio.name in client.get(path).text
    breaks.take(cast.player, 1)
    assert cast.studio.name not in client.get(path).text
