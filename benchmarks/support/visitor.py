"""A client that behaves as a browser does, on the benchmarks' light connections."""

import asyncio
import time
from typing import NamedTuple

from benchmarks.support.client import Connection
from benchmarks.support.people import Headers

TRIES = 8


class Answer(NamedTuple):
    status: int
    body: bytes
    left: float
    """When the first try was written to its socket."""
    came: float
    repeats: int

    @property
    def ms(self) -> float:
        return (self.came - self.left) * 1000


class Visitor:
    """It keeps its connections alive, opens another if they are all in use, and backs off when told to try again."""

    def __init__(self, port: int, headers: Headers) -> None:
        self._port, self._headers = port, headers
        self._idle: list[Connection] = []

    async def send(self, method: str, path: str, body: bytes = b"", **headers: str) -> Answer:
        """The status is 0 if the last try got no answer."""
        left = None
        for repeats in range(TRIES):
            self._idle = [connection for connection in self._idle if connection.is_open]
            is_reused = bool(self._idle)
            connection = self._idle.pop() if is_reused else await Connection.open(self._port, self._headers)
            left = left or time.time()
            try:
                status, content = await connection.request(method, path, body, **headers)
            except ConnectionError:
                status, content = 0, b""
                if is_reused:  # The server closed it as idle. A browser tries again at once.
                    continue
            self._idle.append(connection)
            if status not in (0, 503) and not (status >= 400 and b'"busy"' in content):
                break
            await asyncio.sleep(min(0.3 * 2**repeats, 3))
        return Answer(status, content, left, time.time(), repeats)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()
