"""Test money takes no part in what real players meet at a table, and small top-ups hide no large win."""

import pytest

from accounts import cashier
from accounts.core.refusals import Refusal
from accounts.identity import players
from accounts.models import AuditEvent, House
from baccarat.models import Table
from baccarat.play import shared
from baccarat.terms import Terms
from tests.casino.reports.support import PLAYER_WINS, deal
from tests.support.floor import bet, in_play, step


@pytest.fixture
def tester(cast):
    tester = cast.new_player("tester", "0")
    players.flag_test(cast.manager, tester.pk, "Testing")
    cashier.deposit(cast.cashier, tester.pk, 1000_00, "Test money", "T-1")
    return tester


def test_test_money_neither_makes_nor_takes_room_in_the_differential(cast, tester):
    table = cast.new_table("salon", Terms.preset("commission"), mode=Table.Mode.SHARED, differential=100_00)
    bet(tester, table, player="100")
    bet(cast.player, table, banker="100")
    with pytest.raises(Refusal, match=r"leave \$101.00 more on Banker"):
        bet(cast.rival, table, banker="1")
    with pytest.raises(Refusal, match=r"leave \$101.00 more on Player"):
        bet(tester, table, player="1")

    bet(cast.rival, table, player="200")
    assert shared.take_back(tester, in_play(table).pk).bets == []


def test_a_test_player_squeezes_only_where_no_real_money_is_at_stake(cast, tester):
    bet(tester, cast.main_floor, banker="100", player="100")
    bet(cast.player, cast.main_floor, banker="5")
    round = step(cast.main_floor)
    assert (round.banker_squeezer, round.player_squeezer) == (cast.player, None)

    empty = cast.new_table("salon", Terms.preset("commission"), mode=Table.Mode.SHARED)
    bet(tester, empty, banker="100")
    assert step(empty).banker_squeezer == tester


def test_top_ups_on_one_spot_make_a_large_win_together(cast):
    House.objects.update(large_win_threshold=200_00)
    for stake in ("100", "100"):
        bet(cast.player, cast.studio, player=stake)
    bet(cast.player, cast.studio, tie="1")
    bet(cast.rival, cast.studio, player="199")
    deal(cast, PLAYER_WINS)

    recorded = AuditEvent.objects.filter(action="large_win").values_list("after", flat=True)
    assert [(each["player"], each["returned"], each["won_on_spot"]) for each in recorded] == [
        (cast.player.pk, "200.00", "200.00")
    ] * 2
