"""Telling the web servers that a table has changed. They read what changed for themselves."""

from accounts.core import prepared

CHANNEL = "casino_tables"
MINOR = "minor"


def announce(table_id: int, *, minor: bool = False) -> None:
    """Delivered if and when the transaction commits. Minor news, such as one more bet, may wait a moment."""
    prepared.rows("SELECT pg_notify(%s, %s)", [CHANNEL, f"{table_id} {MINOR if minor else ''}"])
