"""An event loop that accepts many connections in each pass.

libuv accepts only one from each listening socket, and a busy loop makes few passes. When thousands of viewers
reconnect, a bet or `/livez` would wait behind them in the kernel's queue for many seconds. So the loop listens on
copies of the socket.
"""

import asyncio
import os
import socket
from typing import Any, cast

import uvloop

ACCEPTED_IN_A_PASS = 32


class _Servers:
    """What uvicorn uses of a server."""

    def __init__(self, servers: list[Any]) -> None:
        self._servers = servers
        self.sockets = servers[0].sockets

    def close(self) -> None:
        for server in self._servers:
            server.close()

    async def wait_closed(self) -> None:
        for server in self._servers:
            await server.wait_closed()


class _Loop(uvloop.Loop):
    async def create_server(self, protocol_factory: Any, *args: Any, **options: Any) -> Any:
        servers: list[Any] = [await super().create_server(protocol_factory, *args, **options)]
        same = {name: options[name] for name in options.keys() & {"ssl", "backlog"}}
        for listener in list(servers[0].sockets) * (ACCEPTED_IN_A_PASS - 1):
            copy = socket.socket(fileno=os.dup(listener.fileno()))
            servers.append(await super().create_server(protocol_factory, sock=copy, **same))
        return _Servers(servers)


def new_loop() -> asyncio.AbstractEventLoop:
    return cast(asyncio.AbstractEventLoop, _Loop())
