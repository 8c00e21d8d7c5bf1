from datetime import date, timedelta
from functools import partial

import pytest

from accounts.calendar import days
from accounts.core.refusals import Code
from baccarat.models import Bet
from tests.support import floor
from tests.support.cast import play
from tests.support.protection import switch
from tests.support.races import race

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def morning(clock):
    clock.set(days.start_of(date(2040, 3, 5)) + timedelta(hours=1))


@pytest.fixture
def bets(cast, patient):
    """Two bets at each of four tables."""
    calls = [
        partial(play if table.is_private else floor.bet, cast.player, table, player="1")
        for table in (cast.signature, cast.super_six, cast.main_floor, cast.studio)
    ]
    return [patient(call) for call in calls * 2]


def test_racing_bets_land_at_one_table(cast, bets):
    switch(cast, one_table_at_a_time=True)
    assert race(*bets).count(Code.AT_ANOTHER_TABLE) == 6
    assert len(set(Bet.objects.values_list("round__table"))) == 1


def test_racing_bets_land_on_one_round(cast, bets):
    switch(cast, min_round_seconds=120)
    assert race(*bets).count(Code.TOO_FAST) == 8 - Bet.objects.count()
    assert len(set(Bet.objects.values_list("round"))) == 1
