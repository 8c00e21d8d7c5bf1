import select
import time
from typing import Any

from django.conf import settings
from django.db.backends.postgresql import base, operations
from psycopg import IsolationLevel
from psycopg.pq import TransactionStatus
from psycopg_pool import PoolTimeout

from casino.ops.database import watchdog
from casino.ops.database.connection import Connection

OUTAGE_WAIT_SECONDS = 0.1


class DatabaseOperations(operations.DatabaseOperations):
    def last_executed_query(self, cursor: Any, sql: Any, params: Any) -> Any:
        # psycopg keeps no text for a prepared statement.
        return super().last_executed_query(cursor, sql, params) or sql


class DatabaseWrapper(base.DatabaseWrapper):
    ops_class = DatabaseOperations
    keep_seconds = 0.0
    """Like CONN_MAX_AGE, which Django does not allow with a pool, but for one thread. See `give_back_if_stale`."""

    def connect(self) -> None:
        super().connect()
        if self.keep_seconds:
            self.close_at = time.monotonic() + self.keep_seconds

    def seconds_left(self) -> float | None:
        """For how much longer the connection is kept, if there is one."""
        return max((self.close_at or 0) - time.monotonic(), 0) if self.connection else None

    def give_back_if_stale(self) -> None:
        """A thread that keeps its connection calls this after each wait, since the server may have gone meanwhile."""
        if kept := self.connection:
            is_idle = kept.pgconn.transaction_status == TransactionStatus.IDLE
            if not (self.seconds_left() and is_idle) or _has_unread_data(kept):
                self.close()

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        """After one request times out, the next ones wait only briefly, so an outage does not use up the threads."""
        if not (pool := self.pool):
            self.isolation_level = IsolationLevel.READ_COMMITTED
            return Connection.connect(**conn_params)
        if watchdog.has_just_cut():
            pool.timeout = OUTAGE_WAIT_SECONDS
        try:
            connection = self._live_connection(conn_params, tries=pool.max_size)
        except PoolTimeout:
            pool.timeout = OUTAGE_WAIT_SECONDS
            raise
        pool.timeout = self.settings_dict["OPTIONS"]["pool"].get("timeout", pool.timeout)
        return connection

    def chunked_cursor(self) -> Any:
        """Outside a transaction, a pooler would send each fetch to a session that may not have the cursor."""
        if settings.DATABASE_DIRECT and self.get_autocommit():
            return self.cursor()
        return super().chunked_cursor()

    def _live_connection(self, conn_params: dict[str, Any], tries: int) -> Any:
        # CONN_HEALTH_CHECKS would cost every request a round trip, and sleeps between dead connections.
        for _ in range(tries):
            connection = super().get_new_connection(conn_params)
            if not _has_unread_data(connection):
                return connection
            connection.close()
            connection._pool.putconn(connection)
        return super().get_new_connection(conn_params)


def _has_unread_data(connection: Any) -> bool:
    """PostgreSQL writes to an idle connection only when it closes it, so unread data means a dead one."""
    socket = select.poll()
    socket.register(connection.fileno(), select.POLLIN)
    return bool(socket.poll(0))
