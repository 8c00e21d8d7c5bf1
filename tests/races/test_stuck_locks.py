"""A lock that is not let go holds up only the slips that need it."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

import pytest
from django.db import connection, transaction

from accounts.calendar import days
from accounts.core import groups
from accounts.models import Operation
from baccarat.models import Bet
from baccarat.play import shared
from casino.books import reconcile
from tests.support.floor import bet
from tests.support.sql import run
from tests.support.tickets import Node, ticket

pytestmark = pytest.mark.django_db(transaction=True)

LOCKS = {
    "wallet": "SELECT FROM accounts_wallet WHERE player_id = {player} FOR UPDATE",
    "table": "SELECT FROM baccarat_table WHERE id = {table} FOR UPDATE",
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


@pytest.mark.parametrize("lock", LOCKS)
@pytest.mark.parametrize(("stuck_at", "free_at"), [("signature", "super_six"), ("main_floor", "studio")])
def test_the_rest_of_a_group_is_answered_while_one_slip_is_set_aside(cast, tireless, lock, stuck_at, free_at):
    table, node = getattr(cast, stuck_at), Node()
    stuck, free = (
        ticket(cast.player, table, banker="10"),
        ticket(cast.rival, getattr(cast, free_at), banker="10"),
    )

    with held(LOCKS[lock].format(player=cast.player.pk, table=table.pk, key=stuck.key.text)):
        assert node.send(stuck, free) == [None, Bet.objects.get().round_id]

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


def test_a_take_back_at_a_locked_table_is_set_aside_too(cast, tireless):
    round, node = bet(cast.player, cast.main_floor, banker="10").round, Node()

    with held(LOCKS["table"].format(table=round.table_id)):
        node.group.run([partial(shared.take_back, cast.player, round.pk)])
        assert node.send(ticket(cast.rival, cast.studio, tie="1")) != [None]

    node.finish()
    assert Bet.objects.get(player=cast.player).taken_back
