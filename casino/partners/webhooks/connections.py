"""Posting to a receiver, over connections that are kept open.

There is a webhook for every bet, and a general HTTP client takes several times the processor time for each. This
one knows no redirect, proxy, cookie or compression, and connects only to an IP address that it has checked.
"""

import asyncio
import os
import socket
import ssl
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

import httptools
from django.conf import settings

from casino.partners.webhooks import addresses

DEADLINE = 10.0
"""Seconds for a whole attempt, from looking the name up to the end of the answer."""
CONNECT_SECONDS = 3.0
"""After this, the name's next address is tried."""
LONGEST_ANSWER = 64 * 1024
_EXCERPT = 200
_AS_TYPED = "%/:=&?~+!$,;'@()*[]"


class Outcome(NamedTuple):
    status: int | None
    problem: str = ""
    """Empty if the receiver accepted it."""


class _NotSentError(Exception):
    """Its message is for the log."""


class _Connection(asyncio.Protocol):
    """Carries one request at a time. The `on_` methods are the parser's callbacks."""

    transport: Any
    _ended: asyncio.Future[None] | None = None

    def connection_made(self, transport: Any) -> None:
        self.transport = transport

    def send(self, request: bytes) -> asyncio.Future[None]:
        self.status: int | None = None
        self.excerpt, self.received, self.is_reusable = b"", 0, False
        self._parser = httptools.HttpResponseParser(self)
        self._ended = asyncio.get_running_loop().create_future()
        self.transport.write(request)
        return self._ended

    def data_received(self, data: bytes) -> None:
        if self._ended is None or self._ended.done():
            self.transport.abort()
            return
        self.received += len(data)
        try:
            self._parser.feed_data(data)
        except (httptools.HttpParserError, httptools.HttpParserUpgrade):
            self.transport.abort()
        if self.received > LONGEST_ANSWER:
            self.transport.abort()

    def connection_lost(self, error: Exception | None) -> None:
        self._end()

    def on_headers_complete(self) -> None:
        if self.status is None and (status := self._parser.get_status_code()) >= 200:
            self.status = status

    def on_body(self, body: bytes) -> None:
        self.excerpt += body[: _EXCERPT - len(self.excerpt)]

    def on_message_complete(self) -> None:
        if self.status:
            self.is_reusable = self._parser.should_keep_alive()
            self._end()

    def _end(self) -> None:
        if self._ended and not self._ended.done():
            self._ended.set_result(None)


class Receiver:
    """One webhook address. Use it on one event loop, and close it afterwards."""

    def __init__(self, url: str) -> None:
        self._idle: list[_Connection] = []
        self._is_closed = False
        # A look-up cannot be interrupted, so on a shared thread it would hold up other partners.
        self._resolver = ThreadPoolExecutor(1, "webhook-names")
        self._looking_up: asyncio.Future[Any] | None = None
        self._last_reached = ""
        try:
            self._read(url)
        except ValueError:
            self._head = b""

    def _read(self, url: str) -> None:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ValueError(url)
        self._is_secure = parts.scheme == "https"
        self._host = parts.hostname.encode("idna").decode()
        self._port = parts.port or (443 if self._is_secure else 80)
        host = (f"[{self._host}]" if ":" in self._host else self._host) + (
            f":{parts.port}" if parts.port else ""
        )
        target = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
        lines = [
            f"POST {quote(target, _AS_TYPED)} HTTP/1.1",
            f"Host: {host}",
            "User-Agent: open-baccarat-webhooks",
            "Content-Type: application/json",
        ]
        self._head = "".join(f"{line}\r\n" for line in lines).encode()

    async def post(self, headers: dict[str, str], body: bytes) -> Outcome:
        if not self._head:
            return Outcome(None, "The address is not an http or https URL")
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        request = b"%b%bContent-Length: %d\r\n\r\n%b" % (self._head, lines.encode(), len(body), body)
        connection, problem = None, "The connection ended without an HTTP answer"
        try:
            async with asyncio.timeout(DEADLINE):
                if connection := self._take_idle():
                    await connection.send(request)
                # The receiver may have closed an idle connection just as it was used.
                if not (connection and connection.received):
                    connection = await self._connect()
                    await connection.send(request)
        except TimeoutError:
            problem = f"No answer within {DEADLINE:g} seconds"
        except _NotSentError as error:
            problem = str(error)
        finally:
            if connection:
                self._put_back(connection)
        if connection and connection.status:
            return _judge(connection.status, connection.excerpt)
        return Outcome(None, problem)

    def close(self) -> None:
        self._is_closed = True
        self._resolver.shutdown(wait=False)
        while self._idle:
            self._idle.pop().transport.close()

    def _take_idle(self) -> _Connection | None:
        while self._idle:
            if not (connection := self._idle.pop()).transport.is_closing():
                return connection
        return None

    def _put_back(self, connection: _Connection) -> None:
        if connection.is_reusable and not self._is_closed:
            self._idle.append(connection)
        else:
            connection.transport.abort()

    async def _connect(self) -> _Connection:
        found = await self._look_up()
        allowed = [each for each in found if addresses.may_reach(each, settings.CASINO_WEBHOOK_NETWORKS)]
        problem = f"{found[0]} is not a public address, and is not in CASINO_WEBHOOK_NETWORKS"
        allowed.sort(key=lambda address: address != self._last_reached)
        for address in allowed:
            try:
                async with asyncio.timeout(None if address == allowed[-1] else CONNECT_SECONDS):
                    connection = await self._open(address)
            except ssl.SSLCertVerificationError as error:
                problem = f"The certificate was refused: {error.verify_message}"
            except ssl.SSLError as error:
                problem = f"TLS failed: {error.reason}"
            except OSError as error:
                problem = f"Could not connect to {address}: {os.strerror(error.errno) if error.errno else 'no answer'}"
            else:
                self._last_reached = address
                return connection
        raise _NotSentError(problem)

    async def _open(self, address: str) -> _Connection:
        """Connect to the address itself, so that the name cannot be pointed elsewhere after the check."""
        secure: dict[str, Any] = {"ssl": _tls(), "server_hostname": self._host} if self._is_secure else {}
        loop = asyncio.get_running_loop()
        return (await loop.create_connection(_Connection, address, self._port, **secure))[1]

    async def _look_up(self) -> list[str]:
        if self._is_closed:
            raise _NotSentError("The address was changed")
        if self._looking_up is None or self._looking_up.done():
            loop = asyncio.get_running_loop()
            self._looking_up = loop.run_in_executor(self._resolver, _resolve, self._host, self._port)
        found: list[str] = await asyncio.shield(self._looking_up)
        if not found:
            raise _NotSentError(f"The name {self._host} could not be looked up")
        return found


def _resolve(host: str, port: int) -> list[str]:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (OSError, ValueError):
        return []
    return list(dict.fromkeys(str(each[4][0]) for each in found))


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()


def _judge(status: int, excerpt: bytes) -> Outcome:
    if status < 300:
        return Outcome(status)
    if status < 400:
        return Outcome(status, f"It answered {status}, and redirects are not followed")
    words = "".join(each if each.isprintable() else " " for each in excerpt.decode(errors="replace")).split()
    return Outcome(status, f"It answered {status}" + (f": {' '.join(words)}" if words else ""))
