"""Ending the transaction of a process that has frozen, so that play can go on without it.

PostgreSQL itself ends an action that sits idle: see `casino.ops.database.begin`. It has no such limit for a client
that stops half-way through sending a statement or reading a result, so a `Lookout` ends those.
"""

import logging
import time
from datetime import datetime

from accounts.core.sql import prepared

logger = logging.getLogger(__name__)

IDLE_SECONDS = 5.0
STALLED_SECONDS = IDLE_SECONDS

_SET_IDLE_LIMIT = "SELECT set_config('idle_in_transaction_session_timeout', %s, true)"
# A limit of 0 is no limit, as in a restore, and stays so.
_EXTEND_IDLE_LIMIT = f"{_SET_IDLE_LIMIT} WHERE current_setting('idle_in_transaction_session_timeout') <> '0'"
_WAITING_FOR_ITS_CLIENT = """
    FROM pg_stat_get_activity(NULL) activity
    WHERE (wait_event = 'ClientWrite' OR wait_event = 'ClientRead' AND state = 'active')
        AND datid = (SELECT oid FROM pg_database WHERE datname = current_database())
        AND usesysid = (SELECT oid FROM pg_roles WHERE rolname = current_user)
        AND (
            SELECT bool_or(
                locktype = 'advisory' AND (classid::bigint << 32 | objid::bigint) = %(gate)s::bigint
                OR mode = 'RowShareLock' AND relation = ANY(%(tables)s::text[]::regclass[])
            ) AND NOT bool_or(mode = 'AccessExclusiveLock' AND locktype = 'relation')
            FROM pg_locks WHERE pg_locks.pid = activity.pid
        )
"""
_FIND = f"SELECT pid, query_start {_WAITING_FOR_ITS_CLIENT}"
_END = f"SELECT pg_terminate_backend(pid) {_WAITING_FOR_ITS_CLIENT} AND pid = %(pid)s AND query_start = %(began)s"


def idle_limit(extra_seconds: float = 0) -> str:
    return f"{round((IDLE_SECONDS + extra_seconds) * 1000)}ms"


def allow(extra_seconds: float) -> None:
    """Let this action sit idle for longer, since it has much to work out between two statements."""
    prepared.rows(_EXTEND_IDLE_LIMIT, [idle_limit(extra_seconds)])


class Lookout:
    """Watches the sessions that hold the advisory lock `gate`, or row locks in these database tables.

    It leaves out any that is changing the schema, which is a migration or a restore.
    """

    def __init__(self, gate: int, tables: list[str]) -> None:
        self._holding = {"gate": gate, "tables": tables}
        self._first_seen: dict[tuple[int, datetime], float] = {}

    def look(self) -> None:
        """End each session that has been waiting for its client, in one statement, at every look for too long."""
        now = time.monotonic()
        found = prepared.rows(_FIND, self._holding)
        self._first_seen = {(pid, began): self._first_seen.get((pid, began), now) for pid, began in found}
        for (pid, began), since in self._first_seen.items():
            if now - since >= STALLED_SECONDS and prepared.rows(
                _END, self._holding | {"pid": pid, "began": began}
            ):
                logger.warning("Ended database session %s, whose client stalled while it held up play", pid)
