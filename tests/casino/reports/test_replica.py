"""Reports from a real standby of the test database."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from unittest import mock
from urllib.parse import urlsplit

import pytest
from django.db import connection

from casino.ops.database import watchdog
from casino.ops.local.ports import free_port
from casino.reports import replica
from casino.reports.kinds import KINDS
from casino.reports.models import Report
from tests.casino.reports.support import TABULAR
from tests.cluster.support import frozen
from tests.support.cast import play
from tests.support.sql import run
from tests.support.stack import wait_until
from tests.support.standby import Standby, ask, configure


@pytest.fixture(scope="module")
def standby(django_db_setup):
    with tempfile.TemporaryDirectory() as folder:
        server = Standby(Path(folder) / "standby", django_db_setup, synchronous=False, durable=False)
        try:
            server.start()
            yield server
        finally:
            server.stop()


@pytest.fixture
def sources(standby, settings, cast, monkeypatch):
    """Where each pass over a report's rows has read them."""
    settings.DATABASE_REPLICA = {"PORT": urlsplit(standby.url).port}
    monkeypatch.setattr(replica, "CATCH_UP_SECONDS", 60)
    play(cast.player, cast.signature, player="10")
    found = []

    def noting(rows):
        def noted(report):
            found.append("replica" if run("SELECT pg_is_in_recovery()") == [(True,)] else "primary")
            yield from rows(report)

        return noted

    for name, kind in KINDS.items():
        monkeypatch.setitem(KINDS, name, replace(kind, rows=noting(kind.rows)))
    return found


@pytest.fixture
def paused(standby, sources):
    """The standby has the first bet, and replays nothing more."""
    wait_until(
        lambda: ask(
            standby.url,
            "SELECT 1 FROM baccarat_bet WHERE id = %s",
            run("SELECT max(id) FROM baccarat_bet")[0],
        )
    )
    ask(standby.url, "SELECT pg_wal_replay_pause()")
    wait_until(lambda: ask(standby.url, "SELECT pg_get_wal_replay_pause_state()") == "paused")
    yield
    ask(standby.url, "SELECT pg_wal_replay_resume()")


def staked(desk):
    [row] = desk.rows()
    assert Report.objects.latest("pk").attempts == 1
    return row["staked"]


def test_every_kind_is_the_same_from_the_replica(desk, sources, settings):
    from_replica = [desk.file(kind=kind) for kind in TABULAR]
    settings.DATABASE_REPLICA = None

    assert from_replica == [desk.file(kind=kind) for kind in TABULAR]
    assert sources == ["replica"] * len(TABULAR) + ["primary"] * len(TABULAR)


def test_a_report_waits_for_a_replica_that_is_a_little_behind(desk, cast, standby, sources, paused):
    play(cast.player, cast.signature, player="5")

    def resume_once_asked():
        wait_until(lambda: ask(standby.url, "SELECT 1 FROM pg_stat_activity WHERE query LIKE 'SELECT 1 AS%'"))
        ask(standby.url, "SELECT pg_wal_replay_resume()")

    with ThreadPoolExecutor() as threads:
        threads.submit(resume_once_asked)
        assert staked(desk) == "15.00"
    assert sources == ["replica"]


def test_a_replica_that_stays_behind_is_passed_over(desk, cast, sources, paused, monkeypatch, caplog):
    monkeypatch.setattr(replica, "CATCH_UP_SECONDS", 0.2)
    play(cast.player, cast.signature, player="5")

    assert staked(desk) == "15.00"
    assert sources == ["primary"]
    assert "did not catch up" in caplog.text


def test_a_replica_that_is_down_is_passed_over(desk, sources, settings):
    settings.DATABASE_REPLICA = {"PORT": free_port()}

    assert staked(desk) == "10.00"
    assert sources == ["primary"]


def test_a_replica_that_freezes_is_left(desk, sources, standby, monkeypatch):
    monkeypatch.setattr(watchdog, "PROBES", 1)
    monkeypatch.setattr(watchdog, "QUIET_SECONDS", 0.1)
    monkeypatch.setattr(watchdog, "has_just_cut", lambda: False)
    monkeypatch.setattr(watchdog, "_last_cut", watchdog._last_cut)
    kind = KINDS["sessions"]

    def interrupted(report):
        yield from kind.rows(report)
        if sources == ["replica"]:
            freeze.enter_context(frozen(standby))

    with ExitStack() as freeze, mock.patch.dict(KINDS, sessions=replace(kind, rows=interrupted)):
        assert staked(desk) == "10.00"
    assert sources == ["replica", "primary"]


def test_a_conflict_with_recovery_loses_no_report(desk, sources, standby, django_db_setup, request):
    kind = KINDS["sessions"]
    request.addfinalizer(lambda: configure(standby.url, max_standby_streaming_delay="30s"))

    def interrupted(report):
        yield from kind.rows(report)
        if sources == ["replica"]:
            session = [connection.connection.info.backend_pid]
            # Not any sooner, or a chance vacuum could cancel a query that was meant to succeed.
            configure(standby.url, max_standby_streaming_delay=0)
            # Replaying this lock ends whatever holds the table on the standby.
            ask(django_db_setup, "BEGIN; LOCK baccarat_bet; COMMIT")
            wait_until(lambda: not ask(standby.url, "SELECT 1 FROM pg_stat_activity WHERE pid = %s", session))

    with mock.patch.dict(KINDS, sessions=replace(kind, rows=interrupted)):
        assert staked(desk) == "10.00"
    assert sources == ["replica", "primary"]
    assert "conflict with recovery" in standby.log.read_text()
