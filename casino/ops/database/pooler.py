"""Finding out what a pooler such as PgBouncer does to connections, and making the casino's settings hold."""

import re
import secrets
from collections.abc import Callable
from contextlib import suppress

import psycopg
from psycopg.sql import SQL, Identifier

from casino.ops.database.connection import Connection

Connect = Callable[[], Connection]
"""Gives a new connection in autocommit, which prepares nothing."""

MOST_STALE_SESSIONS = 100
_OPTION = re.compile(r"(?:-c\s*|--)([\w.-]+)=((?:\\.|\S)*)")


def is_in_front(connection: Connection) -> bool:
    """A pooler gives its client a process id of its own invention."""
    return connection.info.backend_pid != _backend(connection)


def shares_sessions(first: Connection, connect: Connect) -> bool:
    """Whether it is in transaction mode. There, two clients meet the same session, or one meets several."""
    with connect() as second:
        seen = {(client is first, _backend(client)) for client in [first, first, second, second] * 4}
    return len(seen) != 2 or len({backend for _, backend in seen}) != 2


def keeps_prepared_statements(connection: Connection) -> bool:
    """A pooler that can carry a statement from session to session prepares it under another name."""
    name = f"casino_{secrets.token_hex(8)}"
    with connection.transaction():
        connection.pgconn.prepare(name.encode(), b"SELECT 1")
        if connection.execute("SELECT FROM pg_prepared_statements WHERE name = %s", [name]).rowcount:
            connection.execute(SQL("DEALLOCATE {}").format(Identifier(name)))
            return False
    return True


def establish_settings(connect: Connect, options: str) -> list[str]:
    """A pooler refuses or drops start-up options, so make them the role's defaults in this database.

    They then hold for every statement, at no cost, and no client leaves anything in a session for the next.
    Returns the names of any that the pooler's sessions still lack.
    """
    wanted = {
        name.replace("-", "_"): re.sub(r"\\(.)", r"\1", value) for name, value in _OPTION.findall(options)
    }
    with connect() as connection, connection.transaction():
        if missing := _missing(connection, wanted):
            _store(connection, missing)
    for _ in range(MOST_STALE_SESSIONS):
        if not missing:
            break
        with connect() as connection, suppress(psycopg.OperationalError), connection.transaction():
            if missing := _missing(connection, wanted):
                # This session began before the defaults were stored. The pooler replaces it once it has ended.
                connection.execute("SELECT pg_terminate_backend(pg_backend_pid())")
    return missing


def _missing(connection: Connection, wanted: dict[str, str]) -> list[str]:
    """Also sets them all for this transaction, which gives each value in PostgreSQL's own spelling."""
    missing = []
    for name, value in wanted.items():
        present = connection.execute("SELECT current_setting(%s, true)", [name]).fetchone()
        if connection.execute("SELECT set_config(%s, %s, true)", [name, value]).fetchone() != present:
            missing.append(name)
    return missing


def _store(connection: Connection, names: list[str]) -> None:
    [(database, is_standby)] = connection.execute("SELECT current_database(), pg_is_in_recovery()")
    if is_standby:  # It gets them from its primary.
        return
    # Processes that start together would otherwise update the same catalogue row at once.
    connection.execute("SELECT pg_advisory_xact_lock(hashtext('role defaults'), 0)")
    for name in names:
        store = SQL("ALTER ROLE SESSION_USER IN DATABASE {} SET {} FROM CURRENT")
        connection.execute(store.format(Identifier(database), Identifier(name)))


def _backend(connection: Connection) -> int:
    [(process,)] = connection.execute("SELECT pg_backend_pid()")
    return int(process)
