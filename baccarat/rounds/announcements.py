"""Telling the web servers that a table has changed. They read what changed for themselves."""

from accounts.core import prepared

CHANNEL = "casino_tables"
ECHO_CHANNEL = "casino_echo"
MINOR = "minor"


def announce(table_id: int, *, minor: bool = False) -> None:
    """The notice goes out only when the transaction commits. A minor one, such as for one more bet, may be delayed."""
    prepared.rows("SELECT pg_notify(%s, %s)", [CHANNEL, f"{table_id} {MINOR if minor else ''}"])


def echo() -> None:
    """A notice that means nothing. A listener that does not hear it would not hear an announcement either."""
    prepared.rows("SELECT pg_notify(%s, '')", [ECHO_CHANNEL])
