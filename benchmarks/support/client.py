"""HTTP on bare sockets. A usual client would take a good share of the cores that the casino is measured on."""

import asyncio
import time
from collections.abc import Callable, Mapping
from typing import Self

import httptools

from casino.ops.local.ports import LOOPBACK

_OWN = b"event: own\ndata: "


class Connection(asyncio.Protocol):
    """Kept alive, with one request at a time."""

    def __init__(self, headers: Mapping[str, str]) -> None:
        self.headers = {"Host": LOOPBACK, **headers}
        self._parser = httptools.HttpResponseParser(self)
        self._body = b""

    @classmethod
    async def open(cls, port: int, headers: Mapping[str, str]) -> Self:
        return (await asyncio.get_running_loop().create_connection(lambda: cls(headers), LOOPBACK, port))[1]

    async def request(self, method: str, path: str, body: bytes = b"", **headers: str) -> tuple[int, bytes]:
        self._answer = asyncio.get_running_loop().create_future()
        fields = self.headers | headers | {"Content-Length": len(body)}
        lines = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
        self._transport.write(f"{method} {path} HTTP/1.1\r\n{lines}\r\n".encode() + body)
        return await self._answer

    @property
    def is_open(self) -> bool:
        return not self._transport.is_closing()

    def close(self) -> None:
        self._transport.close()

    def connection_made(self, transport: asyncio.Transport) -> None:
        self._transport, self._answer = transport, None

    def connection_lost(self, error: Exception | None) -> None:
        if self._answer and not self._answer.done():
            self._answer.set_exception(error or ConnectionError("The server closed the connection."))

    def data_received(self, data: bytes) -> None:
        self._parser.feed_data(data)

    def on_body(self, data: bytes) -> None:
        self._body += data

    def on_message_complete(self) -> None:
        self._answer_with(self._body)
        self._body = b""

    def _answer_with(self, body: bytes) -> None:
        if not self._answer.done():
            self._answer.set_result((self._parser.get_status_code(), body))


class EventStream(Connection):
    own = b""
    """The data of the latest `own` event."""

    async def follow(self, path: str, name: str, hear: Callable[[float, bytes], None]) -> None:
        """Returns at the first event of this name. `hear` gets each one's time of arrival and its data."""
        self._start, self._hear = f"event: {name}\ndata: ".encode(), hear
        status, _ = await self.request("GET", path)
        if status != 200:
            raise ConnectionError(f"{path} answered {status}.")

    def on_body(self, data: bytes) -> None:
        *events, self._body = (self._body + data).split(b"\n\n")
        for event in events:
            if event.startswith(self._start):
                self._hear(time.time(), event.removeprefix(self._start))
                self._answer_with(b"")
            elif event.startswith(_OWN):
                self.own = event.removeprefix(_OWN)
