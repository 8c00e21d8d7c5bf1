"""A process's one LISTEN connection, which is replaced as soon as it stops hearing.

Asking the connection itself would prove too little: after a failover, the old server may still answer. So when it
has been quiet, a notice is sent the way that play sends them, and the connection must hear that.
"""

import asyncio
import logging
import os
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import psycopg
from django.db import Error

from accounts.core.sql import databases
from baccarat.rounds import announcements
from casino.ops.database.connection import connect_async

logger = logging.getLogger(__name__)

LISTEN_SECONDS = 5.0
QUIET_SECONDS = 2.0
ECHO_SECONDS = 3.0
RETRY_SECONDS = 1.0


def _parameters() -> dict[str, Any]:
    given = databases.direct().get_connection_params()
    return {name: given[name] for name in given.keys() - {"context", "cursor_factory"}}


class Listener:
    """`hear` gets each announcement. `catch_up` is called for each new connection, since some may have been missed."""

    def __init__(
        self, hear: Callable[[str], None], catch_up: Callable[[], None], echo: Callable[[], Awaitable[None]]
    ) -> None:
        self._hear, self._catch_up, self._echo = hear, catch_up, echo
        self._heard = asyncio.Event()

    async def run(self) -> None:
        while True:
            try:
                await self._listen()
            except psycopg.Error as error:
                logger.warning("Live events lost the database: %r", error)
            except Exception:  # Such as running out of file descriptors. Nothing would start this task again.
                logger.exception("Live events failed to listen")
            await asyncio.sleep(RETRY_SECONDS)

    async def _listen(self) -> None:
        async with await connect_async(_parameters()) as link:
            with socket.socket(fileno=os.dup(link.fileno())) as wire:
                is_listening = asyncio.Event()
                watch = asyncio.create_task(self._cut_when_deaf(wire, is_listening))
                try:
                    await link.execute(f"LISTEN {announcements.CHANNEL}; LISTEN {announcements.ECHO_CHANNEL}")
                    is_listening.set()
                    self._catch_up()
                    async for notice in link.notifies():
                        self._heard.set()
                        if notice.channel == announcements.CHANNEL:
                            self._hear(notice.payload)
                finally:
                    watch.cancel()

    async def _cut_when_deaf(self, wire: socket.socket, is_listening: asyncio.Event) -> None:
        with suppress(Error, TimeoutError):
            await asyncio.wait_for(is_listening.wait(), LISTEN_SECONDS)
            while True:
                self._heard.clear()
                await asyncio.sleep(QUIET_SECONDS)
                if not self._heard.is_set():
                    async with asyncio.timeout(ECHO_SECONDS):
                        await self._echo()
                        await self._heard.wait()
        logger.warning("Live events hear nothing from the database, so they will connect again")
        # If it were cancelled instead, psycopg would wait for the silent server to confirm that.
        with suppress(OSError):
            wire.shutdown(socket.SHUT_RDWR)
