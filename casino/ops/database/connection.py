"""How every connection of the casino is made: to the primary of several hosts, and through a pooler."""

from asyncio import to_thread
from typing import Any, Self

import psycopg
from psycopg.conninfo import conninfo_to_dict

from casino.ops.database import primary
from casino.ops.database.begin import LimitedConnection
from casino.ops.database.primary import Parameters
from casino.ops.database.watchdog import WatchedConnection

_refuse_options: set[tuple[object, ...]] = set()
"""The poolers met so far. `pooler.establish_settings` gives their sessions the same settings in another way."""


class Connection(LimitedConnection, WatchedConnection):
    parameters: Parameters
    """What it was made with in the end, such as the one host that was chosen."""

    @classmethod
    def connect(cls, conninfo: str = "", **given: Any) -> Self:
        parameters = conninfo_to_dict(conninfo) | given
        if primary.is_sought(parameters):
            return primary.watch(parameters, Connection._to_one_host).connect(parameters, cls._to_one_host)
        return cls._to_one_host(parameters)

    @classmethod
    def _to_one_host(cls, parameters: Parameters) -> Self:
        address = parameters.get("host"), parameters.get("hostaddr"), parameters.get("port")
        if address in _refuse_options:
            parameters = {name: value for name, value in parameters.items() if name != "options"}
        try:
            connection = super().connect(**parameters)
        except psycopg.OperationalError as error:
            if "options" not in parameters or "unsupported startup parameter" not in str(error).lower():
                raise
            _refuse_options.add(address)
            return cls._to_one_host(parameters)
        connection.parameters = parameters
        return connection

    def commit(self) -> None:
        """If the wait for a synchronous standby is cancelled, PostgreSQL only warns. A failover could undo that."""
        sources: list[str | None] = []

        def hear(notice: psycopg.errors.Diagnostic) -> None:
            sources.append(notice.source_function)

        self.add_notice_handler(hear)
        try:
            super().commit()
        finally:
            self.remove_notice_handler(hear)
        if "SyncRepWaitForLSN" in sources:
            raise psycopg.OperationalError("the standby has not confirmed the commit")


async def connect_async(parameters: Parameters) -> psycopg.AsyncConnection[Any]:
    """A connection for an event loop, in autocommit, to where `Connection` would go."""
    parameters = parameters | {"autocommit": True}
    scout = await to_thread(Connection.connect, **parameters)
    scout.close()
    connection = await psycopg.AsyncConnection.connect(**scout.parameters)
    if primary.is_sought(parameters):
        watch = primary.watch(parameters, Connection._to_one_host)
        try:
            watch.track(connection, watch.timeline_of(scout))
        except BaseException:
            await connection.close()
            raise
    return connection
