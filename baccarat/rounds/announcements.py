"""Telling the web servers that a table has changed. They read what changed for themselves."""

from accounts.core import prepared

CHANNEL = "casino_tables"
MINOR = "minor"


def announce(table_id: int, *, minor: bool = False) -> None:
    """The notice goes out only when the transaction commits. A minor one, such as for one more bet, may be delayed."""
    prepared.rows("SELECT pg_notify(%s, %s)", [CHANNEL, f"{table_id} {MINOR if minor else ''}"])
