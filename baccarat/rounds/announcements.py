"""Telling the web servers that a table has changed. They read what changed for themselves."""

from django.db import transaction

from accounts.core import groups
from accounts.core.sql import prepared

CHANNEL = "casino_tables"
ECHO_CHANNEL = "casino_echo"
MINOR = "minor"


def announce(table_id: int, *, minor: bool = False) -> None:
    """The notice goes out only when the transaction commits. A minor one, such as for one more bet, may be delayed."""

    def notify() -> None:
        prepared.rows("SELECT pg_notify(%s, %s)", [CHANNEL, f"{table_id} {MINOR if minor else ''}"])

    if groups.is_on_group_thread():
        # Transactions that notify queue for one lock as they commit, and a group's would not wait long enough for it.
        transaction.on_commit(notify, robust=True)
    else:
        notify()


def echo() -> None:
    """A notice that means nothing. A listener that does not hear it would not hear an announcement either."""
    prepared.rows("SELECT pg_notify(%s, '')", [ECHO_CHANNEL])
