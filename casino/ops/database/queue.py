"""Kombu's pgmq transport, with connections that follow the whole URL."""

from typing import Any

from kombu.transport import pgmq
from pgmq import PGMQueue
from psycopg_pool import ConnectionPool

from casino.ops.database.connection import Connection


class Channel(pgmq.Channel):
    def _new_queue(self, queue: str, **kwargs: Any) -> None:
        """Only the database's owner may make a queue, even one that exists."""
        if not self._has_queue(queue):  # type: ignore[no-untyped-call]
            super()._new_queue(queue, **kwargs)  # type: ignore[no-untyped-call]


class Transport(pgmq.Transport):
    """Left to itself, pgmq keeps only the host, port, name, user and password, and so drops `sslmode`."""

    Channel = Channel
    can_parse_url = True  # Kombu's own parser fails on a URL with two hosts.
    _pool: ConnectionPool[Any] | None = None

    def _create_pgmq_client(self) -> PGMQueue:
        options = self.client.transport_options  # type: ignore[union-attr]
        self._pool = ConnectionPool(
            options["conn_string"],
            connection_class=Connection,
            # The queue's few statements gain little from being prepared, and it may be behind a pooler.
            kwargs={"prepare_threshold": None},
            # Without this, the pool would back off for minutes after an outage.
            reconnect_timeout=2,
            min_size=1,
            max_size=Channel.default_pool_size,
            timeout=options["pool_timeout"],
            open=True,
        )
        # Without conn_string=None, pgmq would parse DATABASE_URL all the same.
        return PGMQueue(pool=self._pool, conn_string=None, init_extension=False)

    def close_connection(self, connection: Any) -> None:
        try:
            super().close_connection(connection)
        finally:
            if self._pool:
                self._pool.close()

    @classmethod
    def as_uri(cls, uri: str, include_password: bool = False, mask: str = "**") -> str:
        """What the logs call the broker. A password may be anywhere in the real URL."""
        return "pgmq://database"
