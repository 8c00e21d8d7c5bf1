"""What the database's clock showed at a moment that this process noted by its own, such as a request's arrival."""

import time
from datetime import UTC, datetime

from accounts.core.sql import prepared

_offset = 0.0
"""The database's clock less `time.monotonic()`, in seconds."""


def read() -> datetime:
    """The database's time now. Each reading also refines the offset between the two clocks."""
    global _offset
    before = time.monotonic()
    now: datetime = prepared.rows("SELECT clock_timestamp()")[0][0]
    least, most = now.timestamp() - time.monotonic(), now.timestamp() - before
    # The largest offset that the readings allow, so that nothing is taken to have come earlier than it did.
    if not least <= _offset <= most:
        _offset = most
    return now


def instant_of(monotonic: float) -> datetime:
    """Call `read` first."""
    return datetime.fromtimestamp(monotonic + _offset, UTC)
