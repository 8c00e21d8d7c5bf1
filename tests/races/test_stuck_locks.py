"""A lock that is not let go holds up only the slips that need it."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from unittest import mock

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from accounts import ledger
from accounts.calendar import days
from accounts.core import groups
from accounts.models import Operation
from baccarat.models import Bet
from baccarat.play import bets, shared, turns
from baccarat.rounds import grace
from casino.books import reconcile
from tests.support.floor import bet
from tests.support.sql import run
from tests.support.tickets import Node, ticket

pytestmark = pytest.mark.django_db(transaction=True)

LOCKS = {
    "wallet": "SELECT FROM accounts_wallet WHERE player_id = {player} FOR UPDATE",
    "table": "SELECT FROM baccarat_table WHERE id = {table} FOR UPDATE",
    "round": "SELECT FROM baccarat_round WHERE table_id = {table} FOR UPDATE",
    "user": "SELECT FROM accounts_user WHERE id = {player} FOR UPDATE",
    "key": "INSERT INTO accounts_operation (user_id, key, created_at) VALUES ({player}, '{key}', now())",
}


@contextmanager
def held(sql):
    """By another connection, which then rolls back."""

    def begin():
        transaction.set_autocommit(False)
        run(sql + " RETURNING 1" * sql.startswith("INSERT"))

    with ThreadPoolExecutor(1) as other:
        other.submit(begin).result()
        try:
            yield
        finally:
            other.submit(
                lambda: (transaction.rollback(), transaction.set_autocommit(True), connection.close())
            ).result()


@pytest.fixture
def tireless(monkeypatch):
    monkeypatch.setattr(groups, "PATIENCE_SECONDS", 600)


@pytest.fixture
def timeouts(monkeypatch):
    """The lock timeout that each attempt at a bet or a take-back has once it is past its locks."""
    seen, lock_rounds, write = [], grace.lock_rounds, bets._write

    def noting(function):
        def noted(first, *args, **kwargs):
            if first:
                seen.append(run("SHOW lock_timeout")[0][0])
            return function(first, *args, **kwargs)

        return noted

    monkeypatch.setattr(bets, "_write", noting(write))
    monkeypatch.setattr(shared, "grace", mock.Mock(lock_rounds=noting(lock_rounds)))
    return seen


@pytest.mark.parametrize(
    ("stuck_at", "free_at", "lock"),
    [("signature", "super_six", lock) for lock in LOCKS if lock != "round"]
    + [("main_floor", "studio", lock) for lock in LOCKS],
)
def test_the_rest_of_a_group_is_answered_while_one_slip_is_set_aside(
    cast, tireless, timeouts, lock, stuck_at, free_at
):
    table, node = getattr(cast, stuck_at), Node()
    stuck, free = (
        ticket(cast.player, table, banker="10"),
        ticket(cast.rival, getattr(cast, free_at), banker="10"),
    )

    with held(LOCKS[lock].format(player=cast.player.pk, table=table.pk, key=stuck.key.text)):
        assert node.send(stuck, free) == [None, Bet.objects.get().round_id]
    # A lock that cannot be skipped fails the group's write, and then each slip is written alone.
    assert timeouts == ["100ms"] * (3 if lock in ("user", "key") else 1)

    node.finish()
    assert (node.answers[stuck], reconcile()) == (Bet.objects.get(player=cast.player).round_id, [])


def test_a_slip_that_stays_locked_out_is_refused_as_busy_and_its_key_then_works(cast, monkeypatch):
    monkeypatch.setattr(groups, "PATIENCE_SECONDS", 0.05)
    slip = ticket(cast.player, cast.signature, banker="10")

    with held(f"SELECT pg_advisory_xact_lock({days.GATE_LOCK})"):
        assert (Node().finish(slip), Operation.objects.count()) == (["busy"], 0)

    answers = Node().finish(slip)
    with held(LOCKS["wallet"].format(player=cast.player.pk)):
        assert Node().send(slip) == answers == [Bet.objects.get().round_id]


@pytest.mark.parametrize("lock", ["table", "wallet"])
def test_a_take_back_is_not_tried_again_until_its_lock_is_free(cast, tireless, timeouts, lock):
    round, node, arrived = bet(cast.player, cast.main_floor, banker="10").round, Node(), time.monotonic()
    take_back = partial(shared.take_back, cast.player, round.pk, arrived=arrived)
    timeouts.clear()

    with held(LOCKS[lock].format(table=round.table_id, player=cast.player.pk)):
        node.group.run([partial(turns.take, cast.player, round.pk, take_back, arrived)])
        for _ in range(3):
            time.sleep(node.group.seconds_until_retry())
            node.send()
        assert timeouts == ["5ms"]

    node.finish()
    assert Bet.objects.get().taken_back


def test_a_players_further_slips_wait_behind_newer_requests(cast):
    many, node = [ticket(cast.player, cast.signature, tie="1") for _ in range(5)], Node()

    assert node.send(*many).count(None) == 4
    assert node.send(ticket(cast.rival, cast.signature, tie="1")) != [None]
    assert Bet.objects.count() == 3

    node.finish()
    assert sorted(map(node.answers.get, many)) == list(map(node.answers.get, many))


def test_a_group_announces_only_after_its_commit(cast):
    slip = ticket(cast.player, cast.main_floor, tie="1")
    with CaptureQueriesContext(connection) as queries:
        Node().send(slip)
    assert [query["sql"][:16] for query in queries][-2:] == ["COMMIT", "SELECT pg_notify"]


def test_the_look_for_free_locks_cannot_keep_them_if_its_process_freezes(cast, monkeypatch):
    limits = []
    monkeypatch.setattr(
        ledger,
        "lock_all",
        lambda *_, **__: limits.extend(run("SHOW idle_in_transaction_session_timeout")) or {},
    )
    turns._are_free([(cast.player.pk, 1)])
    assert limits == [("5s",)]
