"""Why the database cannot be used, and what to set."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import psycopg
from django.conf import settings

from casino.ops.database import pooler, primary, url
from casino.ops.database.connection import Connection
from casino.ops.errors import LaunchError
from casino.ops.programs import OLDEST_MAJOR

# The first words found in a refusal choose the advice.
_ADVICE = {
    "authentication failed": "Check the user and the password, in PgBouncer's auth_file too if you use it.",
    "no password supplied": "Give the password in the URL, or in PGPASSWORD.",
    "no such user": "Add the user to PgBouncer's auth_file.",
    "no such database": "Add the database to the [databases] section of PgBouncer's configuration.",
    "no more connections allowed": "Raise PgBouncer's max_client_conn.",
    "too many clients": "Raise PostgreSQL's max_connections, or put PgBouncer in front of it.",
    "pg_hba.conf": "Let this machine and user in, in the server's pg_hba.conf.",
    "unsupported startup parameter": "Remove it from the URL, or add it to PgBouncer's ignore_startup_parameters.",
    "statement pooling": "Set PgBouncer's pool_mode to transaction or session.",
    "no host takes writes": "Start the primary, or promote a standby.",
    "connection refused": "Check the host and the port, and that the server is running.",
    "timeout expired": "Check the host, the port and any firewall, and that a pooler can reach its own server.",
}


def database_problem() -> str | None:
    try:
        require_database()
    except LaunchError as error:
        return str(error)
    return None


def require_database() -> None:
    """Refuse a set-up that could only fail later. Behind a pooler, also store the sessions' settings."""
    if not settings.DATABASE_URL:
        raise _not_running()
    try:
        with _explaining("DATABASE_URL"), _connect("DATABASE_URL") as connection:
            _require_version(connection)
            if settings.DATABASE_DIRECT_URL:
                _require_direct(connection)
            is_pooled = pooler.is_in_front(connection)
            if is_pooled and pooler.shares_sessions(connection, partial(_connect, "DATABASE_URL")):
                _require_fit_for_transaction_mode(connection)
        if is_pooled:
            _require_session_settings()
    finally:
        primary.stop_watching()  # This process may only go on to start others.


def _connect(setting: str, **changes: Any) -> Connection:
    parameters = url.parameters(getattr(settings, setting), setting) | changes
    return Connection.connect(**parameters, autocommit=True, prepare_threshold=None)


def _require_version(connection: Connection) -> None:
    if (major := connection.info.server_version // 10_000) < OLDEST_MAJOR:
        raise LaunchError(
            f"DATABASE_URL names PostgreSQL {major}, but the casino needs {OLDEST_MAJOR} or later."
        )


def _require_direct(usual: Connection) -> None:
    with _explaining("DATABASE_DIRECT_URL"), _connect("DATABASE_DIRECT_URL") as direct:
        if pooler.is_in_front(direct) and pooler.shares_sessions(
            direct, partial(_connect, "DATABASE_DIRECT_URL")
        ):
            raise LaunchError(
                "DATABASE_DIRECT_URL leads to a pooler in transaction mode. Set it to PostgreSQL's own address."
            )
        # A lock belongs to one database on one server, so a copy or a standby cannot pass for it.
        key = secrets.randbits(31)
        [(user, _)] = direct.execute(
            "SELECT session_user, pg_advisory_lock(hashtext('same'), %s::int)", [key]
        )
        look = "SELECT session_user, pg_try_advisory_xact_lock(hashtext('same'), %s::int)"
        with _explaining("DATABASE_URL"):
            if usual.execute(look, [key]).fetchone() != (user, False):
                raise LaunchError(
                    "DATABASE_URL and DATABASE_DIRECT_URL must lead to the same database, as the same user."
                )


def _require_fit_for_transaction_mode(connection: Connection) -> None:
    needs = []
    if not settings.DATABASE_DIRECT_URL:
        needs.append(
            "Set DATABASE_DIRECT_URL to PostgreSQL's own address, for the work that needs a session."
        )
    if settings.CASINO_PREPARED_STATEMENTS and not pooler.keeps_prepared_statements(connection):
        needs.append(
            "Set CASINO_PREPARED_STATEMENTS=false, since this pooler does not keep prepared statements."
        )
    if needs:
        raise LaunchError(" ".join(["DATABASE_URL leads to a pooler in transaction mode.", *needs]))


def _require_session_settings() -> None:
    options = settings.DATABASES["default"]["OPTIONS"]["options"]
    with _explaining("DATABASE_URL"):
        if missing := pooler.establish_settings(partial(_connect, "DATABASE_URL"), options):
            raise LaunchError(
                f"The pooler's sessions do not take the casino's {', '.join(missing)}. "
                "Remove any other value from the pooler's connect_query, and run RECONNECT in its console."
            )
    if primary.is_sought(parameters := url.parameters(settings.DATABASE_URL)):
        # A standby's pooler keeps its sessions through a promotion, so it must drop its early ones too.
        for address in primary.addresses(parameters):
            with suppress(psycopg.OperationalError):
                pooler.establish_settings(
                    partial(_connect, "DATABASE_URL", **address, connect_timeout=2), options
                )


@contextmanager
def _explaining(setting: str) -> Iterator[None]:
    try:
        yield
    except psycopg.Error as error:
        if isinstance(error, psycopg.ProgrammingError) and not error.sqlstate:
            # libpq's own words would repeat the URL, password and all.
            raise LaunchError(url.MALFORMED.format(setting)) from None
        if setting == "DATABASE_URL" and not os.environ.get(setting):
            raise _not_running() from None
        raise LaunchError(f"Cannot connect to {setting}: {reason(error)}") from None


def reason(error: Exception) -> str:
    """A refusal on one line, with advice. All its lines count: libpq gives one for each way that it tried."""
    lines = (" ".join(line.split()) for line in str(error).replace("connection failed: ", "").splitlines())
    words = " ".join(dict.fromkeys(line for line in lines if line and not line.startswith("Is the server")))
    advice = next((advice for sign, advice in _ADVICE.items() if sign in words.lower()), "")
    return f"{words.rstrip('.')}. {advice}".strip()


def _not_running() -> LaunchError:
    return LaunchError(
        f"No casino runs in {settings.CASINO_HOME}: start it with `casino up`, or set DATABASE_URL."
    )
