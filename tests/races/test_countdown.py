"""A dealer table's deadline, against a slip that is still being written and against the dealer's own close."""

from contextlib import suppress
from datetime import timedelta
from functools import partial
from unittest import mock

import pytest

from accounts.core.actions import action
from accounts.core.refusals import Refusal
from baccarat.play import bets, dealer, runner, shared
from baccarat.rounds import countdown, grace, lifecycle
from casino import books
from tests.support.cast import balance, slip
from tests.support.floor import NATURAL, bet, counting_down, in_play
from tests.support.races import race
from tests.support.sql import run

pytestmark = pytest.mark.django_db(transaction=True)
with_and_without_the_lock = pytest.mark.parametrize("locked", [True, False], ids=["locked", "control"])
LENGTH = timedelta(seconds=60)


@action
def without_waiting(call):
    run("SET LOCAL lock_timeout = '50ms'")
    return call()


@with_and_without_the_lock
def test_no_card_is_entered_before_a_last_moment_slip_is_stored(cast, clock, monkeypatch, locked):
    table, player, croupier = counting_down(cast, LENGTH.seconds), cast.player, cast.dealer
    round, write, cards_out = in_play(table), bets._write, []
    if not locked:
        reading = mock.Mock(wraps=lifecycle, lock_rounds=lambda ids, **_: grace._read(ids))
        monkeypatch.setattr(grace, "lifecycle", reading)

    def draw():
        clock.advance(LENGTH)
        runner.advance(table.pk)
        with suppress(Refusal):
            without_waiting(partial(dealer.enter_card, croupier, round.pk, 0, "9s"))
        cards_out.append(in_play(table).cards)

    def write_late(accepted, moment):
        race(draw)
        return write(accepted, moment)

    with mock.patch.object(bets, "_write", write_late):
        assert shared.place(player, round.pk, slip(player="10")).bets
    assert cards_out == ([""] if locked else ["9s"])


@with_and_without_the_lock
def test_a_slow_runner_cannot_close_a_round_that_the_dealer_has_moved_on(cast, clock, monkeypatch, locked):
    table, croupier = counting_down(cast, LENGTH.seconds), cast.dealer
    round, close, outcomes = bet(cast.player, table, player="10").round, countdown.close, []
    clock.advance(LENGTH)
    if not locked:
        monkeypatch.setattr(lifecycle, "lock_if_free", lambda pk: table)

    def close_late(stale):
        monkeypatch.setattr(countdown, "close", close)
        settle = partial(dealer.submit_cards, croupier, round.pk, NATURAL)
        outcomes.extend(race(partial(without_waiting, settle)))
        if locked:  # Otherwise only the database's constraints would stand in the way.
            close(stale)

    monkeypatch.setattr(countdown, "close", close_late)
    runner.advance(table.pk)
    assert outcomes == (["busy"] if locked else [round])


def test_the_runner_and_the_dealer_close_together(cast, clock, patient):
    table = counting_down(cast, LENGTH.seconds)
    round = bet(cast.player, table, player="10").round
    clock.advance(LENGTH)
    by_hand = patient(partial(dealer.close_betting, cast.dealer, round.pk))
    card = patient(partial(dealer.enter_card, cast.dealer, round.pk, 0, NATURAL[0]))
    late = partial(shared.place, cast.rival, round.pk, slip(player="10"))
    assert race(partial(runner.advance, table.pk), by_hand, card, late) == [
        None,
        round,
        round,
        "betting_closed",
    ]
    dealer.submit_cards(cast.dealer, round.pk, NATURAL)
    assert balance(cast.player) == "1010.00"
    assert books.reconcile() == []
