"""3,000 live pages behind one worker of the example nginx, and one web process.

Both start with the usual limit of 1,024 open files. Each page is a TLS connection of its own. The control keeps
nginx's default limits.
"""

import resource
import time
from collections.abc import Iterator
from http.client import HTTPResponse
from itertools import cycle, islice, takewhile

from baccarat.views import lobby
from benchmarks.support import people
from benchmarks.support.casino import running_casino
from benchmarks.support.figures import Figure, none_of
from benchmarks.support.people import Headers
from tests.support.example_proxy import Proxy, example_proxy

PAGES, VIEWERS = 3000, 150
DEFAULTS = "events { worker_connections 1024; }"


def measure() -> Iterator[Figure]:
    resource.setrlimit(resource.RLIMIT_NOFILE, (1024, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    with running_casino(CASINO_WEB_WORKERS="1") as casino:
        viewers = [people.signed_in(viewer) for viewer in people.players(VIEWERS, name="viewer")]
        with example_proxy(casino.port, main=DEFAULTS) as proxy:
            proxy.patience_seconds = 10  # Out of open files, nginx leaves a visitor waiting.
            yield Figure("Pages opened with nginx's defaults", f"{len(_open_pages(proxy, viewers)):,}")
        with example_proxy(casino.port) as proxy:
            streams = _open_pages(proxy, viewers)
            yield Figure("Pages opened with the example", f"{len(streams):,}")
            yield none_of("Pages turned away", PAGES - len(streams))
            start = time.monotonic()
            people.new_table("newcomer")
            news = f"data: {lobby.live_events()['tables']}\n".encode()
            told = sum(any(line == news for line in stream) for stream in streams)
            yield none_of("Pages that missed a new table", len(streams) - told)
            yield Figure("Time until all had it", f"{time.monotonic() - start:,.1f} s")


def _open_pages(proxy: Proxy, viewers: list[Headers]) -> list[HTTPResponse]:
    """Opens streams until one is refused."""
    streams = (proxy.watch("/lobby/events/", viewer) for viewer in islice(cycle(viewers), PAGES))
    return list(takewhile(bool, streams))
