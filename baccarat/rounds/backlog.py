"""The slips that this process has received and not yet decided, and telling the runner about them."""

import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager

from accounts.calendar import clock
from accounts.core.sql import prepared
from baccarat.betting.checks import LARGEST_ID

REPORT_SECONDS = 0.1
WORTH_REPORTING_SECONDS = 0.05
"""Most slips are decided sooner than this, so a quiet casino reports nothing."""

_REPLACE = """
    WITH earlier AS (
        DELETE FROM baccarat_backlog WHERE id IN (
            SELECT id FROM baccarat_backlog
            WHERE process = %(process)s OR reported_at < clock_timestamp() - interval '1 minute'
            FOR UPDATE SKIP LOCKED
        )
    )
    INSERT INTO baccarat_backlog (process, round_id, since, reported_at)
    SELECT %(process)s, *, clock_timestamp() FROM unnest(%(rounds)s::bigint[], %(since)s::timestamptz[])
    RETURNING 1
"""

_undecided: dict[object, tuple[int | None, float]] = {}


@contextmanager
def undecided(round_id: int | None, arrived: float | None) -> Iterator[None]:
    """Count a request as waiting. With no round, it may turn out to be for any."""
    entry = object()
    if arrived is not None and abs(round_id or 0) <= LARGEST_ID:
        _undecided[entry] = round_id, arrived
    try:
        yield
    finally:
        _undecided.pop(entry, None)


class Reporter:
    def __init__(self) -> None:
        self._process = uuid.uuid4()
        self._has_rows = False

    def report(self, *unread: float | None) -> None:
        """Call this every `REPORT_SECONDS`, with the earliest times that any unread requests may have arrived."""
        oldest: dict[int | None, float] = {}
        cut_off = time.monotonic() - WORTH_REPORTING_SECONDS
        for round_id, arrived in [*((None, each) for each in unread), *_undecided.copy().values()]:
            if arrived is not None and arrived < oldest.get(round_id, cut_off):
                oldest[round_id] = arrived
        if oldest or self._has_rows:
            clock.read()
            since = list(map(clock.instant_of, oldest.values()))
            prepared.rows(_REPLACE, {"process": self._process, "rounds": list(oldest), "since": since})
            self._has_rows = bool(oldest)
