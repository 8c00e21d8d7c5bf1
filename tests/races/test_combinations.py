from functools import partial

import pytest

from accounts.core.refusals import Code
from baccarat.models import Bet
from baccarat.play import shared
from tests.support import floor
from tests.support.lobby import edit
from tests.support.races import race

pytestmark = pytest.mark.django_db(transaction=True)


def test_racing_slips_and_take_backs_cannot_get_round_the_switches(cast, patient):
    table = cast.studio
    edit(cast, table, no_opposite_bets=True, main_bet_required=True)
    standing = Bet.objects.filter(taken_back=False).values_list("spot", flat=True)

    sides = [partial(floor.bet, cast.player, table, **{side: "5"}) for side in ("banker", "player") * 2]
    assert race(*map(patient, sides)).count(Code.OPPOSITE_BETS) == 2
    (side,) = set(standing.all())

    side_bet = partial(floor.bet, cast.player, table, player_pair="1")
    take_back = partial(shared.take_back, cast.player, floor.in_play(table).pk, [side])
    assert race(patient(side_bet), patient(take_back)).count(Code.MAIN_BET_REQUIRED) == 1
    assert set(standing.all()) in (set(), {side, "player_pair"})
