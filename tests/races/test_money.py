import threading
from datetime import timedelta
from functools import partial
from unittest import mock

import pytest
from django.db import IntegrityError, InternalError, transaction

from accounts import ledger
from accounts.calendar import days
from accounts.core.keys.idempotency import once
from accounts.models import House, Operation, Wallet
from baccarat.betting import sessions
from baccarat.models import Round
from casino import books
from tests.support.cast import balance, play
from tests.support.races import race, someone_waits
from tests.support.stack import wait_until

pytestmark = pytest.mark.django_db(transaction=True)


def always_losing():
    """Whatever the cards, the stake stays lost, so that the number of bets a wallet can fund is known."""
    return mock.patch(
        "baccarat.betting.settling.payouts.settle", return_value=(mock.Mock(value="no_win"), 0, 0)
    )


def test_one_key_sent_twenty_times_plays_once(cast, patient):
    player, table = cast.player, cast.signature
    send = partial(once, player, "key", "/play", {}, lambda: play(player, table, banker="10.00").round.pk)
    assert race(*[patient(send)] * 20) == [Round.objects.get().pk] * 20
    assert books.reconcile() == []


def test_twenty_bets_never_overdraw_a_wallet(cast, patient):
    with always_losing():
        results = race(*[patient(partial(play, cast.player, cast.signature, banker="300.00"))] * 20)
    assert results.count("insufficient_funds") == 17
    assert (Round.objects.count(), balance(cast.player)) == (3, "100.00")


def test_control_without_the_wallet_lock_bets_collide_and_only_the_database_stops_them(cast, patient):
    all_have_read = threading.Barrier(20)

    def read_without_locking(player_ids, **_):
        wallets = Wallet.objects.in_bulk(player_ids)
        all_have_read.wait(30)
        return wallets

    bets = [patient(partial(play, cast.player, cast.signature, banker="300.00"))] * 20
    with (
        always_losing(),
        mock.patch.object(ledger, "lock_all", read_without_locking),
        pytest.raises(IntegrityError),
    ):
        race(*bets)
    assert balance(cast.player) == "700.00"


def test_a_held_wallet_answers_busy_and_holds_up_nobody_else(cast):
    player, rival, table = cast.player, cast.rival, cast.signature
    with transaction.atomic():
        ledger.lock(player.pk)
        blocked, free = race(
            partial(once, player, "key", "/play", {}, partial(play, player, table, tie="1.00")),
            partial(play, rival, table, tie="1.00"),
        )
    assert blocked == "busy"
    assert (Round.objects.get(), Operation.objects.count(), balance(player)) == (free.round, 0, "1000.00")


@pytest.mark.parametrize("gated", [True, False], ids=["gate", "control without the gate"])
def test_closing_a_day_waits_for_a_round_that_has_stamped_it(cast, clock, patient, gated):
    clock.set(days.start_of(days.today()) + timedelta(hours=1))
    player, table, day = cast.player, cast.signature, days.today()
    stamped, closed = threading.Event(), threading.Event()

    def slow_round():
        play(player, table, tie="1.00")
        stamped.set()
        wait_until(lambda: closed.is_set() or someone_waits())

    def close():
        stamped.wait(30)
        clock.advance(days.ONE_DAY)
        if gated:
            days.enter_alone()
        at_closing = books.figures(day)
        closed.set()
        return at_closing

    _, at_closing = race(patient(slow_round), patient(close))
    assert (books.figures(day) == at_closing) is gated


def test_whoever_waited_at_the_gate_sees_what_was_decided_meanwhile(patient):
    day, holding = days.today() + days.ONE_DAY, threading.Event()

    def close():
        days.enter_alone()
        House.objects.update(closed_through=day)
        holding.set()
        wait_until(someone_waits)

    _, moment = race(patient(close), patient(lambda: holding.wait(30) and days.enter()))
    assert (moment.house.closed_through, moment.day) == (day, day + days.ONE_DAY)


def test_the_books_balance_at_every_instant_of_play(cast, patient):
    players, table = [cast.player, cast.rival], cast.super_six

    def keep_playing(player):
        for _ in range(15):
            patient(partial(play, player, table, banker="1.00", tie="1.00"))()
        patient(partial(sessions.leave, player, table))()

    *_, reports = race(
        *[partial(keep_playing, player) for player in players * 2],
        lambda: [books.reconcile() for _ in range(5)],
    )
    assert reports == [[]] * 5
    assert (Round.objects.count(), books.reconcile()) == (60, [])


def test_a_snapshot_neither_sees_later_play_nor_writes(cast):
    bet, day = partial(play, cast.player, cast.signature, tie="1.00"), days.today() + days.ONE_DAY
    with books.snapshot():
        before = books.figures(day)
        race(bet)
        assert books.figures(day) == before
    assert books.figures(day) != before
    with pytest.raises(InternalError, match="read-only"), books.snapshot():
        Wallet.objects.update(is_test=True)
