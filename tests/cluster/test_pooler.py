"""What start-up makes of a real PgBouncer, and what then holds through it."""

import secrets
from contextlib import ExitStack
from urllib.parse import urlsplit

import django.db
import psycopg
import pytest
from django.core.exceptions import ImproperlyConfigured

from accounts.core.actions import action
from accounts.core.sql import databases, stalls
from accounts.core.sql.outages import outage_behind
from accounts.core.sql.snapshots import stream
from casino.ops.database import url
from casino.ops.database.base import DatabaseWrapper
from casino.ops.database.connection import Connection
from casino.ops.database.diagnosis import database_problem
from tests.support.pgbouncer import pgbouncer
from tests.support.sql import run
from tests.support.stack import wait_until
from tests.support.standby import ask


@pytest.fixture
def server(django_db_setup):
    """A database and an ordinary role of their own, since start-up changes the role's defaults."""
    name, password = f"pooled_{secrets.token_hex(4)}", secrets.token_hex(8)
    ask(django_db_setup, f"CREATE ROLE {name} LOGIN PASSWORD '{password}'")
    ask(django_db_setup, f"CREATE DATABASE {name}")
    yield f"postgresql://{name}:{password}@{urlsplit(django_db_setup).netloc.partition('@')[2]}/{name}"
    ask(django_db_setup, f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def start(settings, monkeypatch):
    def problem(usual, direct="", prepared=False):
        monkeypatch.setenv("DATABASE_URL", usual)
        settings.DATABASE_URL, settings.DATABASE_DIRECT_URL = usual, direct
        settings.CASINO_PREPARED_STATEMENTS = prepared
        found = database_problem()
        assert urlsplit(usual).password not in (found or "")
        return found

    return problem


def client(address):
    return Connection.connect(**url.parameters(address), autocommit=True, prepare_threshold=None)


def django_at(address):
    parts = urlsplit(address)
    login = {"NAME": parts.path[1:], "USER": parts.username, "PASSWORD": parts.password, "PORT": parts.port}
    return DatabaseWrapper(django.db.connection.settings_dict | login | {"OPTIONS": {}})


def test_a_wrong_set_up_is_refused_with_what_to_set(server, start, django_db_setup):
    with pgbouncer(server, max_client_conn=5) as pooled:
        assert "Set DATABASE_DIRECT_URL" in start(pooled)
        assert "PREPARED" not in start(pooled)
        assert start(pooled, server, prepared=True) == (
            "DATABASE_URL leads to a pooler in transaction mode. "
            "Set CASINO_PREPARED_STATEMENTS=false, since this pooler does not keep prepared statements."
        )
        assert ask(pooled, "SELECT count(*) FROM pg_prepared_statements") == 0
        assert start(pooled, pooled).startswith("DATABASE_DIRECT_URL leads to a pooler in transaction mode.")
        assert "the same database" in start(pooled, server.rpartition("/")[0] + "/postgres")
        assert "the same user" in start(pooled, django_db_setup.rpartition("/")[0] + urlsplit(server).path)
        assert start(pooled, server + "x").startswith("Cannot connect to DATABASE_DIRECT_URL: ")
        assert "no such database" in start(pooled + "x")
        assert "[databases]" in start(pooled + "x")
        assert "auth_file" in start(pooled.replace(urlsplit(server).password, "hunter2"))
        assert start(pooled, server) is None
        with ExitStack() as crowd:
            for _ in range(5):
                crowd.enter_context(client(pooled))
            assert "Raise PgBouncer's max_client_conn" in start(pooled, server)
    with pgbouncer(server, pool_mode="statement") as pooled:
        assert "Set PgBouncer's pool_mode" in start(pooled, server, prepared=True)


@pytest.mark.parametrize(
    "changes",
    [{}, {"ignore_startup_parameters": "options", "server_round_robin": 1}, {"pool_mode": "session"}],
    ids=["transaction mode", "options ignored", "session mode"],
)
def test_the_lock_timeout_holds_in_every_session_even_those_opened_earlier(server, start, changes):
    def show_in_three_sessions():
        with ExitStack() as held:
            clients = [held.enter_context(client(pooled)) for _ in range(3)]
            for each in clients:
                held.enter_context(each.transaction())
            return [each.execute("SHOW lock_timeout").fetchone()[0] for each in clients]

    with pgbouncer(server, **changes) as pooled:
        assert show_in_three_sessions() == ["0"] * 3
        if changes.get("pool_mode") == "session":
            assert start(pooled, prepared=True) is None
        else:
            assert "transaction mode" in start(pooled)
            assert start(pooled, server) is None
        assert show_in_three_sessions() == ["3s"] * 3


def test_the_role_is_left_alone_without_a_pooler(server, start):
    assert start(server, prepared=True) is None
    with psycopg.connect(server) as plain:
        assert plain.execute("SHOW lock_timeout").fetchone() == ("0",)


def test_a_password_with_a_bare_at_sign_is_not_repeated_as_a_host():
    with pytest.raises(ImproperlyConfigured, match="percent-encode the password"):
        url.parameters("postgresql://casino:hun@ter2@db/casino")


def test_an_actions_idle_limit_and_time_zone_hold_and_reach_no_other_client(
    server, transactional_db, django_db_setup, monkeypatch
):
    ask(django_db_setup, f"ALTER ROLE {urlsplit(server).username} SET TimeZone = 'Asia/Tokyo'")
    show = (
        "SELECT current_setting('TimeZone') || ' ' || current_setting('idle_in_transaction_session_timeout')"
    )
    with pgbouncer(server, default_pool_size=1) as pooled, databases.using(django_at(pooled)):
        assert action(run)(show) == [("UTC 5s",)]
        assert ask(pooled, show) == "Asia/Tokyo 0"
        assert run(show) == [("UTC 0",)]

        @action
        def stall():
            session = run("SELECT pg_backend_pid()")[0]
            wait_until(lambda: not ask(server, "SELECT 1 FROM pg_stat_activity WHERE pid = %s", session))
            run("SELECT 1")

        monkeypatch.setattr(stalls, "IDLE_SECONDS", 1)
        with pytest.raises(django.db.Error) as failure:
            stall()
        assert outage_behind(failure.value)


def test_rows_stream_outside_a_transaction_although_each_statement_meets_another_session(
    server, transactional_db, settings
):
    with pgbouncer(server, server_round_robin=1) as pooled:
        with client(pooled) as one, client(pooled) as two, one.transaction(), two.transaction():
            pass  # The pooler now has two sessions to alternate.
        settings.DATABASE_DIRECT = {"PORT": urlsplit(server).port}
        with databases.using(django_at(pooled)):
            assert len(list(stream("SELECT generate_series(1, 5000) AS number"))) == 5000
