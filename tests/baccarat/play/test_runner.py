"""What holds one table up must not hold up the others, nor the players at it."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial
from itertools import cycle

import psycopg
import pytest

from accounts.controls import approvals
from accounts.core.actions import action
from accounts.core.refusals import Refusal
from baccarat.betting import sessions, settling
from baccarat.models import Round
from baccarat.play import dealer, past_rounds, runner, voiding
from baccarat.terms import Terms
from casino import books
from tests.support.cast import play
from tests.support.floor import NATURAL, bet, closed, finish, in_play, make_due, reveal
from tests.support.races import race, someone_waits
from tests.support.running import a_runner, holding, in_background, wallet_lock
from tests.support.sql import run
from tests.support.stack import wait_until

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def quick_cards(monkeypatch):
    monkeypatch.setattr(runner, "TICK_SECONDS", 0.01)
    for pause in ("DEALING_TIME", "TURNING_TIME", "READING_TIME"):
        monkeypatch.setattr(f"baccarat.play.reveal.{pause}", timedelta())


@pytest.fixture
def url(django_db_setup):
    return django_db_setup


def round_with(cast, slug, *players):
    table = cast.new_table(
        slug, Terms.preset("commission"), mode="shared", squeeze=False, betting_seconds=300
    )
    for player in players:
        bet(player, table, player="1.00", banker="1.00")
    return in_play(table)


def is_settled(round):
    return Round.objects.filter(pk=round.pk, status="settled").exists()


def plays_through(round):
    make_due(round)
    return wait_until(partial(is_settled, round), 20)


def test_other_tables_and_the_other_bettors_play_on_while_a_round_waits_for_a_wallet(cast, url, monkeypatch):
    monkeypatch.setattr(runner, "WALLET_SECONDS", 60)
    first, locked = cast.player, cast.rival
    held_up, other = round_with(cast, "held-up", first, locked), round_with(cast, "other", first)
    make_due(held_up)
    with a_runner():
        with holding(url, wallet_lock(locked)):
            wait_until(someone_waits)
            assert run(f"{wallet_lock(first)} SKIP LOCKED") == [(1,)]
            assert plays_through(other)
            assert not is_settled(held_up)
        wait_until(partial(is_settled, held_up))
    assert books.reconcile() == []


def test_one_locked_wallet_at_many_tables_leaves_threads_for_the_rest(cast, url, monkeypatch):
    held_up = [round_with(cast, f"table{number}", cast.rival) for number in range(runner.THREADS + 1)]
    other, real, tried = round_with(cast, "other", cast.player), runner.advance, set()

    def wait_for_good_on_a_retry(table_id, wallet_seconds):
        try:
            real(table_id, wallet_seconds=60 if table_id in tried else 0.01)
        finally:
            tried.add(table_id)

    for round in held_up:
        make_due(reveal(round.table))
    monkeypatch.setattr(runner, "advance", wait_for_good_on_a_retry)
    with a_runner():
        with holding(url, wallet_lock(cast.rival)):
            wait_until(lambda: len(tried) == len(held_up) and someone_waits())
            assert plays_through(other)
        wait_until(lambda: all(map(is_settled, held_up)))


def test_a_long_settlement_does_not_hold_up_another_table(cast, monkeypatch):
    slow, other = round_with(cast, "slow", cast.rival), round_with(cast, "other", cast.player)
    real, begun, may_end = settling.settle, threading.Event(), threading.Event()

    def settle(batch, round, *rest):
        if round == slow:
            begun.set()
            may_end.wait()
        real(batch, round, *rest)

    monkeypatch.setattr(settling, "settle", settle)
    make_due(slow)
    with a_runner():
        try:
            wait_until(begun.is_set)
            assert plays_through(other)
        finally:
            may_end.set()
        wait_until(partial(is_settled, slow))


def test_a_round_settles_although_its_wallets_are_never_all_free(cast, url):
    players, is_playing = [cast.player, cast.rival], threading.Event()
    round = round_with(cast, "busy", *players)

    def play_in_turn(stop):
        """Like two groups of private bets, each of which begins before the other has committed."""
        with psycopg.connect(url) as one, psycopg.connect(url) as another:
            for player, (begins, ends) in cycle(zip(players, [(one, another), (another, one)], strict=True)):
                begins.execute(f"{wallet_lock(player)} SKIP LOCKED")
                ends.commit()
                is_playing.set()
                if stop.wait(0.02):
                    return

    with in_background(play_in_turn), a_runner():
        wait_until(is_playing.is_set)
        assert plays_through(round)
    assert books.reconcile() == []


@pytest.mark.parametrize("ending", ["settled", "void"])
def test_a_confirmation_or_a_void_holds_no_other_wallet_while_it_waits(cast, url, ending):
    first, locked = cast.player, cast.rival
    for player in (first, locked):
        round = bet(player, cast.studio, player="1.00").round
    if ending == "settled":
        end = partial(dealer.confirm, cast.dealer, closed(cast, *NATURAL).pk, NATURAL)
    else:
        end = partial(voiding.void, cast.manager, round.pk, "A misdeal")

    @action
    def end_patiently():
        run("SET LOCAL lock_timeout = '60s'")
        end()
        return run("SHOW lock_timeout")

    with ThreadPoolExecutor() as threads, holding(url, wallet_lock(locked)):
        ended = threads.submit(race, end_patiently)
        wait_until(someone_waits)
        assert run(f"{wallet_lock(first)} SKIP LOCKED") == [(1,)]
    assert (ended.result(), Round.objects.get(pk=round.pk).status) == ([[("1min",)]], ending)
    assert books.reconcile() == []


def test_the_void_of_a_past_round_soon_gives_its_table_back(cast, url, monkeypatch):
    monkeypatch.setattr(past_rounds, "WALLET_SECONDS", 0.01)
    round = finish(round_with(cast, "past", cast.player).table)
    _, approval = voiding.void(cast.manager, round.pk, "A misdeal")
    approver = cast.finance

    @action
    def approve():
        run("SET LOCAL lock_timeout = 0; SET LOCAL statement_timeout = '20s'")
        approvals.approve(approver, approval.pk)

    with holding(url, wallet_lock(cast.player)), pytest.raises(Refusal, match="busy"):
        approve()


def test_a_locked_wallet_does_not_keep_other_idle_sessions_from_ending(cast, url, clock):
    for player in (cast.player, cast.rival):
        play(player, cast.signature, player="1.00")
    clock.advance(timedelta(hours=1))
    with holding(url, wallet_lock(cast.player)):
        assert sessions.end_lapsed() == 1
    assert sessions.end_lapsed() == 1
