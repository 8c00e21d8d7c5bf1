"""Notes when each request arrived, which decides whether a bet was in time.

Under load the event loop can read a socket a good part of a second after its data came. Linux knows how long ago
that was. On other systems a request arrives when it is read.
"""

import socket
import struct
import sys
import time
from typing import Any, cast

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

_LAST_DATA_RECEIVED = struct.Struct("52xI")
"""`tcpi_last_data_recv` of Linux's `struct tcp_info`, in milliseconds."""
_KERNEL_TICK_SECONDS = 0.01
"""The kernel counts in ticks, so its figure can be too large by one."""


class NotingArrival(HttpToolsProtocol):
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
