"""Telling a lost database from one that refused a statement."""

import psycopg
from django import db

_BROKEN = (db.OperationalError, db.InterfaceError, psycopg.OperationalError, psycopg.InterfaceError)
# A connection exception, or a server that is stopping or starting.
_LOST_STATES = ("08", "57P")


def outage_behind(error: BaseException | None) -> BaseException | None:
    """The lost connection that led to this error, if any. Cleaning up after one often raises another."""
    while error:
        if isinstance(error, psycopg.errors.IdleInTransactionSessionTimeout):  # The server has hung up.
            return error
        if isinstance(error, _BROKEN):
            state = getattr(error, "sqlstate", None) or getattr(error.__cause__, "sqlstate", None)
            if not state or state.startswith(_LOST_STATES):
                return error
        error = error.__cause__ or error.__context__
    return None
