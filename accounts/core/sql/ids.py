"""Ids are not in commit order, so a job that follows a table by id must know how far it is safe to go."""

import time

from django.db import connection
from django.db.models import Max, Model

PATIENCE_SECONDS = 1.0

# A transaction that has drawn a number from a sequence holds this lock on it until the transaction ends.
_DRAWING = """
    SELECT virtualtransaction FROM pg_locks
    WHERE relation = pg_get_serial_sequence(%s, 'id')::regclass AND mode = 'RowExclusiveLock'
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
        AND pid IS DISTINCT FROM pg_backend_pid()
"""


def last_safe(model: type[Model]) -> int | None:
    """An id below which no row can still appear, or None if a transaction that makes such rows is stuck.

    This waits for the transactions that might hold a lower id. Nothing waits for it.
    """
    newest: int = model._default_manager.aggregate(id=Max("pk"))["id"] or 0
    unfinished, give_up_at = _drawing(model), time.monotonic() + PATIENCE_SECONDS
    while unfinished:
        if time.monotonic() >= give_up_at:
            return None
        time.sleep(0.05)
        unfinished &= _drawing(model)
    return newest


def _drawing(model: type[Model]) -> set[tuple[str]]:
    with connection.cursor() as cursor:
        cursor.execute(_DRAWING, [model._meta.db_table])
        return set(cursor.fetchall())
