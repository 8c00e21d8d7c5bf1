"""Processes that freeze, by SIGSTOP, while they hold the locks of play."""

import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

import httpx
import psutil
import pytest
from django.db import connection, transaction

from accounts.calendar import days
from accounts.core.actions import action
from accounts.core.refusals import Refusal
from accounts.core.sql import snapshots, stalls
from accounts.models import ApiToken
from baccarat.models import Round
from baccarat.play import runner
from baccarat.rounds import lifecycle
from casino import books
from casino.ops.local.child import Child
from casino.ops.local.ports import LOOPBACK, free_port
from tests.support.cast import balance
from tests.support.floor import bet, in_play, make_due, reveal, table_where
from tests.support.processes import family
from tests.support.running import a_runner, holding, wallet_lock
from tests.support.sql import run
from tests.support.stack import CHECKOUT, clean_environment, wait_until

pytestmark = pytest.mark.django_db(transaction=True)

IDLE_LIMIT = "SHOW idle_in_transaction_session_timeout"
# It sets PostgreSQL's own limit as low as it goes, to show that this is no help here.
STALLING_CLIENT = """
import os, signal, sys, psycopg
url, lock, how = sys.argv[1:]
database = psycopg.connect(url)
database.execute(lock)
link, limit = database.pgconn, b"SELECT set_config('idle_in_transaction_session_timeout', '1', true)"
if how == "reading":
    link.send_query(limit + b", repeat('x', 1000) FROM generate_series(1, 100000)")
else:
    link.enter_pipeline_mode()
    link.send_query_params(limit, None)
    link.send_flush_request()
link.flush()
os.kill(os.getpid(), signal.SIGSTOP)
"""


@pytest.fixture
def url(django_db_setup):
    return django_db_setup


@pytest.fixture
def start(url, tmp_path, settings):
    """Starts a `casino` command, whose database sessions take the command's name."""
    env = clean_environment() | {"DATABASE_URL": url, "CASINO_HOME": str(tmp_path), "CASINO_MODE": "local"}
    env |= {"CASINO_SECRET_KEY": settings.SECRET_KEY}
    with ExitStack() as children:

        def start(name, *arguments):
            command = [sys.executable, CHECKOUT / "manage.py", name, *arguments]
            child = Child(command, stop_signal=signal.SIGKILL, env=env | {"PGAPPNAME": name})
            children.callback(child.stop)
            return child

        yield start


def sessions(name, where="true"):
    return run(f"SELECT pid FROM pg_stat_activity WHERE application_name = '{name}' AND {where}")


def send(child, what):
    for process in family(child.process.pid):
        process.send_signal(what)


def freeze_in_its_write(child, name, url, table, provoke):
    """Its write waits for a lock on `table`, and then runs with nobody there to commit it."""
    with holding(url, f"LOCK {table} IN SHARE MODE"):
        result = provoke()
        wait_until(partial(sessions, name, "wait_event = 'relation'"))
        send(child, signal.SIGSTOP)
    in_the_gate = "pid IN (SELECT pid FROM pg_locks WHERE locktype = 'advisory')"
    wait_until(partial(sessions, name, f"state = 'idle in transaction' AND {in_the_gate}"))
    return result


def test_play_goes_on_without_a_frozen_runner_and_web_process_and_they_carry_on_when_thawed(cast, url, start):
    table = table_where(cast, lambda coup: coup.score.winner == "player", squeeze=False)
    bet(cast.player, table, player="10.00")
    round = reveal(table)
    Round.objects.filter(pk=round.pk).update(due_at=round.due_at.replace(year=2100))
    port = free_port()
    table_runner, web = start("runner"), start("web", "--workers", "1", "--port", str(port))
    headers = {"Authorization": f"Token {ApiToken.objects.create(cast.rival)[1]}", "Idempotency-Key": "one"}
    site = httpx.Client(base_url=f"http://{LOOPBACK}:{port}", headers=headers, timeout=90, trust_env=False)
    withdraw = partial(site.post, "/api/v1/withdrawals/", json={"amount": "5.00"})

    def is_up():
        with suppress(httpx.TransportError):
            return site.get("/api/v1/wallet/").is_success and sessions("runner", "query LIKE '%baccarat_%'")

    def passes_the_gate_alone():
        with suppress(Refusal):
            return action(days.enter_alone)()

    with site, ThreadPoolExecutor() as threads:
        wait_until(is_up)
        first = freeze_in_its_write(
            web, "web", url, "accounts_cashmovement", partial(threads.submit, withdraw)
        )
        freeze_in_its_write(table_runner, "runner", url, "baccarat_bet", partial(make_due, round))

        wait_until(lambda: runner.advance(table.pk) or in_play(table).pk != round.pk, 30)
        wait_until(passes_the_gate_alone, 30)
        assert (balance(cast.player), balance(cast.rival)) == ("1010.00", "1000.00")

        for child in (web, table_runner):
            send(child, signal.SIGCONT)
        assert (first.result().status_code, withdraw().is_success) == (503, True)
    make_due(in_play(table))
    wait_until(lambda: in_play(table).status == "closed")
    assert (balance(cast.player), balance(cast.rival)) == ("1010.00", "995.00")
    assert books.reconcile() == []


@contextmanager
def stalled(url, lock, how):
    with subprocess.Popen([sys.executable, "-c", STALLING_CLIENT, url, lock, how]) as client:
        try:
            wait_until(lambda: psutil.Process(client.pid).status() == psutil.STATUS_STOPPED)
            yield
        finally:
            client.kill()


@pytest.mark.parametrize("how", ["reading", "sending"])
def test_the_runner_ends_a_session_that_stalls_in_mid_statement_only_if_it_holds_up_play(
    cast, url, how, monkeypatch
):
    monkeypatch.setattr(runner, "LOOK_SECONDS", 0)
    monkeypatch.setattr(stalls, "STALLED_SECONDS", 0.2)
    locks = {
        "wallet": wallet_lock(cast.player),
        "table": f"SELECT FROM baccarat_table WHERE id = {cast.main_floor.pk} FOR NO KEY UPDATE",
        "gate": f"SELECT pg_advisory_xact_lock_shared({days.GATE_LOCK})",
        "report": "SELECT FROM accounts_wallet, baccarat_table",
        "migration": f"LOCK accounts_limit; {wallet_lock(cast.rival)}",
    }

    def left():
        return {name for name in locks if sessions(name, "state = 'active' AND wait_event_type = 'Client'")}

    with ExitStack() as clients:
        for name, lock in locks.items():
            clients.enter_context(stalled(f"{url}?application_name={name}", lock, how))
        wait_until(lambda: left() == locks.keys())
        with a_runner():
            wait_until(lambda: not left() & {"wallet", "table", "gate"})
        assert left() == {"report", "migration"}


def test_only_a_transaction_that_an_action_begins_has_an_idle_limit():
    limit = partial(run, IDLE_LIMIT)

    @action
    def in_a_pipeline():
        with connection.cursor() as cursor:
            cursor.executemany("SELECT %s", [[1], [2]])
        return limit()

    assert action(limit)() == in_a_pipeline() == [("5s",)]
    assert limit() == [("0",)]
    with snapshots.snapshot():
        assert limit() == [("0",)]
    with transaction.atomic():  # As a restore does.
        limit()
        action(stalls.allow)(1)
        assert action(limit)() == [("0",)]


def test_the_more_bets_a_round_has_the_longer_its_settlement_may_think(cast):
    round = bet(cast.player, cast.main_floor, player="1.00", banker="1.00", tie="1.00").round
    assert action(lambda: lifecycle.lock_bets(round) and run(IDLE_LIMIT))() == [("5003ms",)]
