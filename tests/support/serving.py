"""A real HTTP server on a thread of this process."""

import socket
import threading
from contextlib import contextmanager

import uvicorn

from casino.ops.local.ports import LOOPBACK


@contextmanager
def serving(application, **options):
    """Gives the port. `options` are uvicorn's."""
    with socket.create_server((LOOPBACK, 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(application, log_config=None, ws="none", **options))
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield listener.getsockname()[1]
        finally:
            server.should_exit = True
            thread.join()
