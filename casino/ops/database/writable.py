"""Whether the database could store a bet. A standby and a server with a full disk both still answer reads."""

from django.db import OperationalError, connection, transaction

# More rows than this much memory holds, so PostgreSQL puts about 250 kB in a temporary file. A write to a table
# would prove less, since it may fit in a page that is already there.
_LITTLE_MEMORY = "SET LOCAL work_mem = '64kB'"
_SPILL = "SELECT current_setting('transaction_read_only'), count(*) FROM generate_series(1, 20000)"
STANDBY_SECONDS = 5.0
_AWAITING_STANDBY = """
    SELECT FROM pg_stat_activity WHERE wait_event = 'SyncRep' AND datname = current_database()
        AND query_start < now() - make_interval(secs => %s)
"""


def require_writable() -> None:
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(_LITTLE_MEMORY)
        cursor.execute(_SPILL)
        is_read_only, _ = cursor.fetchone()
        cursor.execute(_AWAITING_STANDBY, [STANDBY_SECONDS])
        if cursor.rowcount:
            raise OperationalError("Commits are waiting for a synchronous standby that does not answer.")
    if is_read_only == "on":
        raise OperationalError(
            "The database is read-only: it is a standby, or has been set not to take writes."
        )
