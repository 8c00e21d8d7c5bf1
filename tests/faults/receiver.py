"""A partner's webhook receiver on loopback, which verifies with the standardwebhooks library and may misbehave."""

import threading
from collections import Counter
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import repeat

from standardwebhooks import Webhook, WebhookVerificationError

from casino.ops.local.ports import LOOPBACK

TAKES, FAILS, DROPS, HANGS = "taken", "failed", "dropped", "left hanging"


class Receiver(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, moods=()):
        """`moods` says what it does with each request in turn. After those it takes them all."""
        super().__init__((LOOPBACK, 0), _Handler)
        self.url = f"http://{LOOPBACK}:{self.server_port}/webhooks"
        self.secret = ""
        self.events = {}
        """Those that it took, by id."""
        self.unverified = []
        self.requests = Counter()
        self.moods = iter(moods)
        self.recovered = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.05]).start()
        return self

    def __exit__(self, *_):
        self.recover()
        self.shutdown()
        self.server_close()

    def recover(self):
        self.moods = repeat(TAKES)
        self.recovered.set()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        receiver, length = self.server, int(self.headers["Content-Length"])
        self.close_connection = True
        if len(body := self.rfile.read(length)) < length:  # The sender was killed.
            return
        try:
            event = Webhook(receiver.secret).verify(body, dict(self.headers))
        except WebhookVerificationError:
            receiver.unverified.append(body)
            return
        receiver.requests[mood := next(receiver.moods, TAKES)] += 1
        if mood == HANGS:
            receiver.recovered.wait()
        elif mood != DROPS:
            if mood == TAKES:
                receiver.events[event["id"]] = event
            self.send_response(200 if mood == TAKES else 500)
            self.send_header("Content-Length", "0")
            self.end_headers()
            self.close_connection = False

    def log_message(self, *_):
        pass
