"""Connections to a URL with two hosts, against a real primary and its synchronous standby."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import django.db
import psycopg
from psycopg_pool import ConnectionPool

from accounts.core.keys import idempotency
from accounts.core.sql.outages import outage_behind
from accounts.models import Operation
from casino.ops.database import primary, url
from casino.ops.database.connection import Connection, connect_async
from tests.cluster.support import frozen
from tests.support.stack import wait_until
from tests.support.standby import ask, both_hosts, configure

EMPTY_WRITE = "SELECT pg_logical_emit_message(true, '', '')"


def port(server):
    return urlsplit(server.url).port


def reached(parameters):
    try:
        with Connection.connect(**parameters) as connection:
            return connection.info.port
    except psycopg.OperationalError as error:
        return str(error)


async def listen_until_cut(parameters):
    async with await connect_async(parameters | {"application_name": "listener"}) as listener:
        await listener.execute("LISTEN news")
        await anext(listener.notifies())


def test_everything_leaves_a_frozen_primary_for_the_promoted_standby_and_never_goes_back(pair):
    first, second = pair
    # So long a timeout that any wait for the silent host would fail the test.
    parameters = url.parameters(both_hosts(first.url, second.url) + "?connect_timeout=600")
    assert reached(url.parameters(both_hosts(second.url, first.url))) == port(first)

    with ThreadPoolExecutor() as threads, Connection.connect(**parameters, autocommit=True) as old:
        listening = threads.submit(asyncio.run, listen_until_cut(parameters))
        wait_until(lambda: ask(first.url, "SELECT 1 FROM pg_stat_activity WHERE query = 'LISTEN news'"))
        with frozen(first):
            waiting = threads.submit(old.execute, "SELECT 1")
            second.promote()
            assert outage_behind(waiting.exception(60))
            assert outage_behind(listening.exception(60))
            with ConnectionPool(connection_class=Connection, kwargs=parameters, open=True) as pool:
                fresh = pool.getconn(60)
                assert fresh.info.port == port(second)
                pool.putconn(fresh)

    # The old primary is back, and believes that it still is one.
    assert ask(first.url, "SHOW transaction_read_only") == "off"
    primary.stop_watching()  # As in a process that starts now.
    wait_until(lambda: reached(parameters) == port(second))
    second.stop()
    wait_until(lambda: f"{port(first)}: another host has been promoted" in str(reached(parameters)))


def test_a_standby_alone_is_refused_and_a_commit_that_it_has_not_confirmed_is_not_a_success(pair):
    first, second = pair
    waiter = "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'"
    with Connection.connect(first.url) as connection, ThreadPoolExecutor() as threads, frozen(second):
        connection.execute("CREATE TABLE bet ()")
        commit = threads.submit(connection.commit)
        wait_until(lambda: ask(first.url, waiter))
        assert "standby has not confirmed" in str(outage_behind(commit.exception(60)))

    first.stop()
    refusal = reached(url.parameters(both_hosts(first.url, second.url)))
    assert refusal.startswith("no host takes writes")
    assert "Connection refused" in refusal
    assert f"{port(second)}: it is a standby" in refusal


def test_a_repeat_gets_no_answer_until_the_standby_has_the_first_commit(
    transactional_db, django_db_setup, cast
):
    player = cast.player

    def request():
        try:
            return idempotency.once(player, "key", "/path/", {}, lambda: "the answer")
        finally:
            django.db.connection.close()

    def waits_for_the_standby(work):
        done = threads.submit(work)
        waiting = "SELECT pid FROM pg_stat_activity WHERE wait_event = 'SyncRep' AND pid <> ALL(%s::int[])"
        wait_until(lambda: done.done() or ask(django_db_setup, waiting, [waiters]))
        if not done.done():
            waiters.append(ask(django_db_setup, waiting, [waiters]))
        return None if done.done() else done

    waiters = []
    with ThreadPoolExecutor() as threads:
        configure(django_db_setup, synchronous_standby_names="absent")
        try:
            # Commits begin to wait only once the checkpointer has read the setting.
            wait_until(lambda: waits_for_the_standby(lambda: ask(django_db_setup, EMPTY_WRITE)))
            first = waits_for_the_standby(request)
            ask(django_db_setup, "SELECT pg_terminate_backend(%s)", [waiters[-1]])
            assert outage_behind(first.exception(60))
            assert Operation.objects.filter(key="key").exists()

            repeat = waits_for_the_standby(request)
            assert repeat
        finally:
            configure(django_db_setup, synchronous_standby_names="")
        assert repeat.result(60) == "the answer"
