"""A thread that runs groups keeps its database connection from one group to the next."""

import httpx
import pytest
from django.db import DEFAULT_DB_ALIAS, close_old_connections, connections

from casino.http.lanes import routes, tables
from casino.http.lanes.app import InLanes
from casino.http.lanes.lane import Lane
from casino.ops.local.ports import LOOPBACK
from tests.support.serving import serving
from tests.support.sql import run
from tests.support.stack import wait_until


@pytest.fixture
def keep_seconds():
    return 600


@pytest.fixture
def ask(transactional_db, monkeypatch, keep_seconds):
    """Gives the lane's database wrapper, whether it was already connected, and the session that then answered."""
    seen = []

    def django(environ, start_response):
        database = connections[DEFAULT_DB_ALIAS]
        close_old_connections()  # As Django does when a request starts.
        seen.append((database, bool(database.connection), run("SELECT pg_backend_pid()")[0][0]))
        if environ["QUERY_STRING"]:
            database.close()
        start_response("200 OK", [])
        return [b""]

    def ask(query=""):
        httpx.get(f"http://{LOOPBACK}:{port}/{query}", timeout=60, trust_env=False).raise_for_status()
        return seen[-1]

    lane = Lane("private", capacity=10, longest_wait=60)
    monkeypatch.setattr(tables, "KEEP_SECONDS", keep_seconds)
    monkeypatch.setattr(routes, "lanes", lambda: [routes.Staffed(lane, 1, tables.in_groups)])
    monkeypatch.setattr(routes, "lane_for", lambda method, path: "private")
    with serving(InLanes(django), lifespan="off") as port:
        yield ask
        ask("?last")


def test_it_is_kept_until_the_server_ends_it_and_that_fails_no_request(ask):
    database, _, session = ask()
    assert ask() == (database, True, session)

    assert run(f"SELECT pg_terminate_backend({session}, 60000)") == [(True,)]

    assert ask()[2] != session


@pytest.mark.parametrize("keep_seconds", [0.05])
def test_an_idle_thread_gives_it_back(ask):
    database, _, _ = ask()

    wait_until(lambda: database.connection is None)

    assert ask()[:2] == (database, False)
