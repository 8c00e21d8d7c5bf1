"""Counting for the metrics. A process counts in memory, and a thread adds that to the database now and then.

So counting adds no query to a bet, and one scrape covers every process on every machine.
"""

import logging
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Lock, Thread

from django.conf import settings
from django.db import Error, connection

from accounts.models import MetricTotal

PUBLISH_SECONDS = 5
BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, float("inf"))

_TABLE = MetricTotal._meta.db_table
# The rows are written in order, so that two processes cannot deadlock.
_ADD = f"""
    INSERT INTO {_TABLE} AS stored (name, label, total)
    SELECT * FROM unnest(%s::text[], %s::text[], %s::float8[]) ORDER BY 1, 2
    ON CONFLICT (name, label) DO UPDATE SET total = stored.total + excluded.total
"""

logger = logging.getLogger(__name__)
_lock = Lock()
_unpublished: defaultdict[tuple[str, str], float] = defaultdict(float)


def count(name: str, label: str, amount: float = 1) -> None:
    """Each label becomes a row and a time series, so it must come from a small, fixed set."""
    with _lock:
        _unpublished[name, label] += amount


def observe(name: str, label: str, seconds: float) -> None:
    count(f"{name} {BUCKETS[bisect_left(BUCKETS, seconds)]}", label)
    count(f"{name} sum", label, seconds)


def publish() -> None:
    with _lock:
        taken = [(*key, amount) for key, amount in _unpublished.items()]
        _unpublished.clear()
    if not taken:
        return
    try:
        with connection.cursor() as cursor:
            cursor.execute(_ADD, [list(column) for column in zip(*taken, strict=True)])
    except Error as error:
        logger.info("The metrics wait for the database: %s", type(error).__name__)
        for each in taken:
            count(*each)


@contextmanager
def publishing() -> Iterator[None]:
    """Publish the counts every few seconds, and once more on leaving. A server process runs inside this."""
    if not settings.CASINO_METRICS_TOKEN:
        yield
        return
    stop = Event()
    thread = Thread(target=_publish_until, args=[stop], name="metrics", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(PUBLISH_SECONDS)


def _publish_until(stop: Event) -> None:
    stopping = False
    while not stopping:
        stopping = stop.wait(PUBLISH_SECONDS)
        publish()
        connection.close()
