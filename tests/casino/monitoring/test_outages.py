"""The real server, on a database that is frozen, read-only or out of room."""

import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress

import httpx
import psutil
import pytest
from django.db import connection

from accounts.identity import tokens
from baccarat.models import Round
from casino.ops.database import watchdog, writable
from casino.ops.local.ports import LOOPBACK
from tests.support import standby
from tests.support.serving import serving
from tests.support.stack import wait_until


@contextmanager
def frozen():
    """Every process of this test process's own PostgreSQL."""
    connection.ensure_connection()
    server = psutil.Process(connection.connection.info.backend_pid).parent()
    with ExitStack() as thaw:
        server.suspend()  # First, so that it starts no more.
        thaw.callback(server.resume)
        for process in server.children():
            with suppress(psutil.NoSuchProcess):
                process.suspend()
                thaw.callback(process.resume)
        yield


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(watchdog, "QUIET_SECONDS", 0.1)
    monkeypatch.setattr(watchdog, "PROBES", 1)


@pytest.fixture
def application():
    """The first import sets logging up afresh. Inside a test, that would remove the handler of `caplog`."""
    from casino.server import application

    return application


def connect(*, is_watched):
    info = connection.cursor().connection.info
    link = watchdog.WatchedConnection.connect(info.dsn, password=info.password, autocommit=True)
    link.is_watched = is_watched
    return link


def test_a_frozen_database_gives_503_and_the_casino_recovers(
    transactional_db, cast, client, impatient, caplog, application
):
    client.force_login(cast.player)
    headers = {"Authorization": f"Token {tokens.make(cast.player, 'Bot')}", "Idempotency-Key": "1"}
    headers["Cookie"] = f"sessionid={client.cookies['sessionid'].value}"
    deal = f"/api/v1/tables/{cast.signature.slug}/play/"
    reads = ["/healthz", "/wallet/", "/api/v1/wallet/"]

    with (
        serving(application, lifespan="off") as port,
        httpx.Client(base_url=f"http://{LOOPBACK}:{port}", headers=headers, timeout=60) as site,
        connect(is_watched=False) as report,
        ThreadPoolExecutor(16) as pool,
    ):

        def play():
            return site.post(deal, json={"bets": {"banker": "10"}})

        assert {site.get(path).status_code for path in reads} == {200}
        with frozen():
            reporting = pool.submit(report.execute, "SELECT 7")
            # More than there are threads, so that some wait in the queue.
            asked = [pool.submit(play), *(pool.submit(site.get, path) for path in reads * 4)]
            assert site.get("/livez").status_code == 200
            answers = [each.result() for each in asked]
            assert not reporting.done()

        assert {(answer.status_code, answer.headers["Retry-After"]) for answer in answers} == {(503, "1")}
        assert "has stopped answering" in caplog.text
        assert reporting.result().fetchone() == (7,)
        wait_until(lambda: {site.get(path).status_code for path in reads} == {200})
        wait_until(lambda: play().status_code == 200)
    assert Round.objects.count() == 1


def test_a_slow_statement_on_a_healthy_database_is_left_alone(db, impatient):
    with connect(is_watched=True) as link:
        # Longer than the wait for a frozen database.
        assert link.execute("SELECT 7 FROM pg_sleep(%s)", [watchdog.PROBE_SECONDS + 0.7]).fetchone() == (7,)


def test_a_server_that_turns_the_probe_away_is_not_silent(db):
    info = connection.cursor().connection.info
    assert watchdog._answers(info.get_parameters() | {"password": "wrong"})


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("transaction_read_only = on", "read-only"),
        # As on a full disk, reads and most small writes still work, but no new file can grow.
        ("temp_file_limit = 0", "temp_file_limit"),
    ],
)
def test_a_database_that_cannot_store_a_bet_is_not_ready(db, client, caplog, setting, cause):
    assert client.get("/healthz").status_code == 200
    connection.cursor().execute(f"SET LOCAL {setting}")

    assert [client.get(path).status_code for path in ("/healthz", "/livez")] == [503, 200]
    assert cause in caplog.text


@pytest.mark.parametrize("state", ["disk_full", "read_only_sql_transaction"])
def test_a_write_that_cannot_be_stored_gives_503_and_logs_why_but_no_secret(cast, api, caplog, state):
    player = api(cast.player)
    connection.cursor().execute(f"""
        CREATE FUNCTION pg_temp.fail() RETURNS trigger LANGUAGE plpgsql AS
            $$ BEGIN RAISE 'No room here' USING ERRCODE = '{state}', DETAIL = 'the secret row'; END $$;
        CREATE TRIGGER fail BEFORE INSERT ON accounts_entry EXECUTE FUNCTION pg_temp.fail()
    """)

    with caplog.at_level(logging.WARNING):
        answer = player.post("withdrawals/", {"amount": "10"})

    assert (answer.status_code, answer.json()["code"]) == (503, "unavailable")
    assert "No room here" in caplog.text
    assert "the secret row" not in caplog.text


def test_a_database_whose_commits_wait_for_a_lost_standby_is_not_ready(
    transactional_db, django_db_setup, client, caplog, monkeypatch
):
    monkeypatch.setattr(writable, "STANDBY_SECONDS", 0)
    commit = "SET synchronous_commit = on; UPDATE test_clock.shift SET amount = amount"

    def is_ready():
        if not waiting or waiting[-1].done():  # The server takes a moment to start waiting for its standby.
            waiting.append(writer.submit(standby.ask, django_db_setup, commit))
        return client.get("/healthz").status_code == 200

    with ThreadPoolExecutor(1) as writer:
        waiting = []
        standby.configure(django_db_setup, synchronous_standby_names="lost")
        try:
            wait_until(lambda: not is_ready())
        finally:
            standby.configure(django_db_setup, synchronous_standby_names="")

    assert "synchronous standby" in caplog.text
    assert client.get("/healthz").status_code == 200
