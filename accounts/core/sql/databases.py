"""Connections outside the pool: to the primary itself, past any pooler, and to the replica."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from typing import Any

import psycopg
from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper


def direct() -> BaseDatabaseWrapper:
    """For what outlasts a transaction, such as LISTEN or a session's lock. It connects when it is first used."""
    return _outside_pool(settings.DATABASE_DIRECT or {})


@contextmanager
def holding(key: int) -> Iterator[psycopg.Connection[Any] | None]:
    """A connection that holds a job's advisory lock, or None if a living worker has it.

    The connection is outside the pool and any transaction. The lock is therefore freed as soon as the process
    dies, even during a long query, and progress written through it is visible at once.
    """
    with closing(direct()) as database:
        database.ensure_connection()
        lock: psycopg.Connection[Any] = database.connection
        [(locked,)] = lock.execute("SELECT pg_try_advisory_lock(%s)", [key])
        yield lock if locked else None
        # Closing would free it too, but only a moment later.
        if not lock.broken:
            lock.execute("SELECT pg_advisory_unlock_all()")


def replica() -> BaseDatabaseWrapper | None:
    return _outside_pool(settings.DATABASE_REPLICA) if settings.DATABASE_REPLICA else None


@contextmanager
def using(database: BaseDatabaseWrapper) -> Iterator[None]:
    """Send all this thread's queries there, the ORM's and raw SQL alike, and close it afterwards."""
    usual = connections[DEFAULT_DB_ALIAS]
    connections[DEFAULT_DB_ALIAS] = database
    try:
        yield
    finally:
        connections[DEFAULT_DB_ALIAS] = usual
        database.close()


@contextmanager
def one_session() -> Iterator[None]:
    """Keep this thread's queries in one session, which a pooler in transaction mode would not."""
    if settings.DATABASE_DIRECT:
        with using(direct()):
            yield
    else:
        yield


def _outside_pool(address: Mapping[str, Any]) -> BaseDatabaseWrapper:
    usual = connections[DEFAULT_DB_ALIAS]
    given = {**usual.settings_dict, **address}
    options = {name: value for name, value in given["OPTIONS"].items() if name != "pool"}
    return type(usual)(given | {"OPTIONS": options}, DEFAULT_DB_ALIAS)
