"""A webhook receiver on the loopback, and a delivery that has failed."""

import socket
import threading
import uuid
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Queue

from casino.partners.models import WebhookDelivery
from casino.partners.webhooks import queue
from tests.support.partners import make_partner, make_player

HOLDER = uuid.UUID(int=1)
ACCEPTED = b"HTTP/1.1 204 No Content\r\n\r\n"


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def handle(self):
        self.server.connections += 1
        with suppress(OSError):
            super().handle()

    def do_POST(self):
        self.body = self.rfile.read(int(self.headers["Content-Length"]))
        answer = self.server.answer
        self.server.requests.put((self.path, dict(self.headers), self.body))
        if callable(answer):
            answer(self)
        else:
            self.wfile.write(answer)


@contextmanager
def receiver(answer=ACCEPTED, tls=None):
    """`answer` is raw bytes, or a function of the handler. `requests` is a queue of path, headers and body."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.answer, server.requests, server.connections = answer, Queue(), 0
        server.url = f"http://127.0.0.1:{server.server_port}/hook"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def hang(handler):
    """Until the sender gives up."""
    handler.connection.recv(1, socket.MSG_PEEK)


def attempt_due(partner, problem="It answered 500", holder=HOLDER):
    """Record one attempt at whatever is due, with nothing sent. It gives how many there were."""
    messages = queue.exchange(partner.pk, holder, [], [], 100).messages
    entry = {"at": 1_800_000_000, "url": partner.webhook_url, "ms": 12, "status": 500 if problem else 204}
    entry |= {"problem": problem} if problem else {}
    queue.exchange(partner.pk, holder, [queue.Attempt(each, entry) for each in messages], [], 0)
    return len(messages)


def failed_webhook(name="Hooked"):
    partner = make_partner(name, webhook_url="http://127.0.0.1/hook")
    make_player(partner, "ext-1", "10.00")
    attempt_due(partner)
    return WebhookDelivery.objects.get(partner=partner)
