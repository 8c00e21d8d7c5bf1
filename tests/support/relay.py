"""A network link on loopback that can go silent without closing, as a dead router does."""

import socket
import socketserver
import threading
from contextlib import contextmanager, suppress
from select import select
from urllib.parse import urlsplit

from casino.ops.local.ports import LOOPBACK


class _Connection(socketserver.BaseRequestHandler):
    def handle(self):
        link, near, is_stream = self.server, self.request, False
        with socket.create_connection(link.target) as far, suppress(ConnectionError):
            while not link.is_closed:
                ready = select([near, far], [], [], 0.05)[0]
                for end in ready:
                    data = end.recv(65536)
                    is_stream = is_stream or b"text/event-stream" in data
                    if link.is_silent:
                        break
                    if not data:
                        return
                    (far if end is near else near).sendall(data)
                if link.is_silent:
                    break
            # Once the link is back, a broken request is reset. A broken stream is left for its page to give up on.
            while not link.is_closed and (link.is_silent or is_stream):
                if select([near], [], [], 0.05)[0] and not near.recv(65536):
                    return


class Relay(socketserver.ThreadingTCPServer):
    request_queue_size = 64
    is_silent = is_closed = False

    def __init__(self, site):
        super().__init__((LOOPBACK, 0), _Connection)
        self.target = (LOOPBACK, urlsplit(site).port)
        self.url = f"http://{LOOPBACK}:{self.server_address[1]}"


@contextmanager
def relay(site):
    """Visit its `url` in place of the site's, and set `is_silent` to cut the link."""
    with Relay(site) as link:
        thread = threading.Thread(target=link.serve_forever, args=[0.05])
        thread.start()
        try:
            yield link
        finally:
            link.is_closed = True
            link.shutdown()
            thread.join()
