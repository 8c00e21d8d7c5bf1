"""Notes when each request arrived, which decides whether a bet was in time.

Under load the event loop can read a socket a good part of a second after its data came. Linux knows how long ago
that was. On other systems a request arrives when it is read.
"""

import asyncio
import socket
import struct
import sys
import threading
import time
from contextlib import suppress
from typing import Any, ClassVar, cast

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

_LAST_DATA_RECEIVED = struct.Struct("52xI")
"""`tcpi_last_data_recv` of Linux's `struct tcp_info`, in milliseconds."""
_KERNEL_TICK_SECONDS = 0.01
"""The kernel counts in ticks, so its figure can be too large by one."""
_QUICK_PASS_SECONDS, _LONGEST_REST_SECONDS = 0.003, 0.5


class NotingArrival(HttpToolsProtocol):
    serving_loop: ClassVar[asyncio.AbstractEventLoop | None] = None

    def connection_made(self, transport: Any) -> None:
        NotingArrival.serving_loop = self.loop
        super().connection_made(transport)

    def on_message_complete(self) -> None:
        is_post = self.scope.get("method") == "POST"
        waited = seconds_unread(self.transport.get_extra_info("socket")) if is_post else 0
        cast(dict[str, Any], self.scope)["casino.arrived"] = time.monotonic() - waited
        super().on_message_complete()


def seconds_unread(link: Any) -> float:
    """How long ago the socket's latest data came, at the least."""
    if sys.platform != "linux" or link is None:
        return 0
    try:
        info = link.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, _LAST_DATA_RECEIVED.size)
        milliseconds: int = _LAST_DATA_RECEIVED.unpack(info)[0]
    except (OSError, struct.error):
        return 0
    return max(milliseconds / 1000 - _KERNEL_TICK_SECONDS, 0)


class LoopWatch:
    """Tells another thread when the event loop is stuck, and so may have requests lying unread."""

    def __init__(self) -> None:
        self._asked_at = self._ran_at = time.monotonic()

    def stuck_since(self) -> float | None:
        """Call this at intervals. Each call sets the loop a small task, and the next sees whether it was done."""
        loop = NotingArrival.serving_loop
        if loop is None or loop.is_closed():
            return None
        if self._ran_at < self._asked_at:
            return self._ran_at
        self._asked_at = time.monotonic()
        loop.call_soon_threadsafe(self._note)
        return None

    def _note(self) -> None:
        self._ran_at = time.monotonic()


def let_the_loop_catch_up() -> None:
    """Rest this thread until the event loop makes a quick pass, or for half a second.

    Beside a busy thread the loop waits for the GIL at every socket, and does its work several times more slowly.
    """
    loop, give_up_at = NotingArrival.serving_loop, time.monotonic() + _LONGEST_REST_SECONDS
    while loop and loop.is_running() and (asked_at := time.monotonic()) < give_up_at:
        passed = threading.Event()
        with suppress(RuntimeError):  # The loop has just closed.
            loop.call_soon_threadsafe(loop.call_soon, passed.set)
        passed.wait(give_up_at - asked_at)
        if time.monotonic() - asked_at < _QUICK_PASS_SECONDS:
            return
