from functools import partial

import pytest

from accounts.controls import approvals
from baccarat.models import Bet, Round
from baccarat.play import dealer, shared, voiding
from casino import books
from tests.support.cast import balance, slip
from tests.support.floor import NATURAL, bet, closed, in_play
from tests.support.races import race

pytestmark = pytest.mark.django_db(transaction=True)


def test_two_confirms_pay_once(cast):
    bet(cast.player, cast.studio, player="10")
    round = closed(cast, *NATURAL)
    outcomes = race(*[partial(dealer.confirm, cast.dealer, round.pk, NATURAL)] * 2)
    assert set(outcomes) == {round, "wrong_state"}
    assert (balance(cast.player), Round.objects.count()) == ("1010.00", 2)
    assert books.reconcile() == []


def test_a_doubled_card_is_entered_once(cast):
    round = closed(cast)
    assert race(*[partial(dealer.enter_card, cast.dealer, round.pk, 0, "As")] * 3) == [round] * 3
    assert in_play(cast.studio).cards == "As"


def test_a_bet_that_races_the_close_is_paid_or_refused(cast):
    round, players = in_play(cast.studio), [cast.new_player(f"racer{n}") for n in range(4)]
    bets = [partial(shared.place, player, round.pk, slip(player="10")) for player in players]
    *outcomes, _ = race(*bets, partial(dealer.close_betting, cast.dealer, round.pk))
    dealer.submit_cards(cast.dealer, round.pk, NATURAL)
    for player, outcome in zip(players, outcomes, strict=True):
        assert balance(player) == ("1000.00" if outcome == "betting_closed" else "1010.00")
    assert not Bet.objects.exclude(round=round).exists()
    assert books.reconcile() == []


def test_an_agreed_void_beats_a_confirm(cast):
    bet(cast.player, cast.studio, player="10")
    round = closed(cast, *NATURAL)
    _, asked = voiding.void(cast.dealer, round.pk, "Misdeal")
    confirm = partial(dealer.confirm, cast.dealer, round.pk, NATURAL)
    assert race(confirm, partial(approvals.approve, cast.manager, asked.pk)) == ["wrong_state", asked]
    assert balance(cast.player) == "1000.00"
    assert books.reconcile() == []
