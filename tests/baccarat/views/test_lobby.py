import re

from django.utils.html import strip_tags

from baccarat import tables
from baccarat.play import dealer
from baccarat.tables import stopping
from baccarat.views import lobby
from tests.support import floor


def now_at(table):
    """The line under the table's road."""
    line = re.search(r"<p.*", lobby.live_events()[f"table-{table.pk}"], re.DOTALL)[0]
    return " ".join(strip_tags(line).split())


def test_no_table_invites_bets_while_gaming_is_stopped(client, cast):
    table, _ = cast.main_floor, cast.signature
    floor.bet(cast.player, table, tie="5")  # A round with a bet stays open through a stop.
    invitation, drawn = f"Round {floor.in_play(table).pk} · Bets open", lobby.live_events()["tables"]
    assert now_at(table).startswith(invitation)

    stopping.stop_all(cast.manager, "A fire drill")
    page = client.get("/").text
    assert page.count("All gaming is stopped for now.") == 2
    assert "Bets open" not in page
    assert "Deal at your own pace" not in page
    assert lobby.live_events()["tables"] != drawn

    stopping.resume_all(cast.manager, "It is over")
    assert now_at(table).startswith(invitation)
    stopping.stop_table(cast.manager, table.pk, "A break")
    assert now_at(table).startswith("This table is paused.")


def test_a_card_names_the_bets_that_its_limits_are_for(client, cast):
    _ = cast.main_floor
    assert "Player, Banker $1 – $5,000" in strip_tags(client.get("/").text)


def test_an_open_lobby_is_drawn_afresh_when_a_table_is_renamed(cast):
    table, drawn = cast.main_floor, lobby.live_events()["tables"]
    table.name = "Salon"
    tables.configure(cast.manager, table, table.rule_set.terms)
    assert lobby.live_events()["tables"] != drawn


def test_a_shoes_last_round_stays_on_the_road_until_a_new_shoe(cast):
    table = cast.studio
    round = dealer.close_betting(cast.dealer, floor.in_play(table).pk)
    dealer.call_last_round(cast.dealer, round.pk)
    empty = lobby.live_events()[f"table-{table.pk}"].count("<use")
    dealer.submit_cards(cast.dealer, round.pk, ["4s", "Kd", "5h", "Kc"])
    assert lobby.live_events()[f"table-{table.pk}"].count("<use") > empty
    assert now_at(table) == "No round in play The road shows the finished shoe."

    dealer.start_shoe(cast.dealer, table.pk)
    assert lobby.live_events()[f"table-{table.pk}"].count("<use") == empty
    assert now_at(table) == f"Round {floor.in_play(table).pk} · Bets open · New shoe"
