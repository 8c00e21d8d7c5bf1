"""Telling a database that is out of service from one that refused a statement."""

from collections.abc import Iterator

import psycopg
from django import db

_BROKEN = (db.OperationalError, db.InterfaceError, psycopg.OperationalError, psycopg.InterfaceError)
# A connection exception, a server that is stopping or starting, or one that ended an idle transaction.
_LOST_STATES = ("08", "57P", "25P03")
# A full disk, or a server that only reads, as a standby does.
_UNWRITABLE_STATES = ("53100", "25006")


def outage_behind(error: BaseException | None) -> BaseException | None:
    """The lost connection that led to this error, or the server's inability to write, if either did."""
    unwritable = (each for each in _chain(error) if _state(each) in _UNWRITABLE_STATES)
    return lost_connection_behind(error) or next(unwritable, None)


def lost_connection_behind(error: BaseException | None) -> BaseException | None:
    for each in _chain(error):
        state = _state(each)
        if state.startswith(_LOST_STATES) or (not state and isinstance(each, _BROKEN)):
            return each
    return None


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    """Cleaning up after an error often raises another."""
    while error:
        yield error
        error = error.__cause__ or error.__context__


def _state(error: BaseException) -> str:
    return getattr(error, "sqlstate", None) or getattr(error.__cause__, "sqlstate", None) or ""
