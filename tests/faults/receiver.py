"""A partner's webhook receiver on loopback, which verifies with the standardwebhooks library and may misbehave.

It is on bare sockets, since a usual server would take a good share of the cores that the casino is measured on.
"""

import asyncio
import socket
import threading
from collections import Counter
from contextlib import contextmanager

import httptools
import uvloop
from standardwebhooks import Webhook, WebhookVerificationError

from casino.ops.local.ports import LOOPBACK

TAKES, FAILS, DROPS, HANGS = "taken", "failed", "dropped", "left hanging"
_STATUSES = {TAKES: b"200 OK", FAILS: b"500 Internal Server Error"}


class Receiver:
    def __init__(self, moods=()):
        """`moods` says what it does with each request in turn. After those it takes them all."""
        self._listener = socket.create_server((LOOPBACK, 0))
        self.url = f"http://{LOOPBACK}:{self._listener.getsockname()[1]}/webhooks"
        self.secret = ""
        self.events = {}
        """Those that it took, by id."""
        self.unverified = []
        self.requests = Counter()
        self.connections = set()
        self._moods, self._put_off = iter(moods), None
        self._loop, self._closing = uvloop.new_event_loop(), asyncio.Event()
        self._thread = threading.Thread(target=self._loop.run_until_complete, args=[self._serve()])

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()
        self._loop.close()

    def recover(self):
        """From now on it takes every request."""
        self._moods = iter(())
        self._loop.call_soon_threadsafe(self._hang_up)

    @contextmanager
    def verifying_later(self):
        self._put_off = requests = []
        yield
        self._put_off = None
        self._loop.call_soon_threadsafe(self._verify_all, requests)

    def _verify_all(self, requests):
        for request in requests:
            self._verify(*request)

    def receive(self, headers, body):
        mood = next(self._moods, TAKES)
        if (put_off := self._put_off) is None:
            self._verify(mood, headers, body)
        else:
            put_off.append((mood, headers, body))
        self.requests[mood] += 1
        return mood

    def _verify(self, mood, headers, body):
        try:
            event = Webhook(self.secret).verify(body, headers)
        except WebhookVerificationError:
            self.unverified.append(body)
        else:
            if mood == TAKES:
                self.events[event["id"]] = event

    async def _serve(self):
        server = await self._loop.create_server(lambda: _Connection(self), sock=self._listener)
        await self._closing.wait()
        server.close()
        self._hang_up()

    def _hang_up(self):
        for transport in list(self.connections):
            transport.abort()


class _Connection(asyncio.Protocol):
    def __init__(self, receiver):
        self._receiver, self._parser = receiver, httptools.HttpRequestParser(self)

    def connection_made(self, transport):
        self._transport = transport
        self._receiver.connections.add(transport)

    def connection_lost(self, error):
        self._receiver.connections.discard(self._transport)

    def data_received(self, data):
        self._parser.feed_data(data)

    def on_message_begin(self):
        self._headers, self._body = {}, b""

    def on_header(self, name, value):
        self._headers[name.decode()] = value.decode()

    def on_body(self, data):
        self._body += data

    def on_message_complete(self):
        mood = self._receiver.receive(self._headers, self._body)
        if mood == DROPS:
            self._transport.abort()
        elif mood != HANGS:
            self._transport.write(b"HTTP/1.1 %b\r\nContent-Length: 0\r\n\r\n" % _STATUSES[mood])
