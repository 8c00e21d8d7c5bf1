"""Connections to a URL with two hosts, against a real primary and its synchronous standby."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import psycopg
from psycopg_pool import ConnectionPool

from accounts.core.outages import outage_behind
from casino.ops.database import primary, url
from casino.ops.database.connection import Connection, connect_async
from tests.cluster.support import frozen
from tests.support.stack import wait_until
from tests.support.standby import ask, both_hosts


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
