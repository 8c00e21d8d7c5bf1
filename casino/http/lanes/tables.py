"""The workers of the lanes for play. Each takes all the requests that are waiting, and runs them as one group."""

import logging
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from django.db import DEFAULT_DB_ALIAS, close_old_connections, connections

from accounts.core.groups import Group
from baccarat.rounds import backlog
from casino.http.arrival import LoopWatch, let_the_loop_catch_up
from casino.http.lanes.job import Django
from casino.http.lanes.lane import Lane

LARGEST_GROUP = 64
"""Larger groups save little more, and keep their first request and their table's lock waiting for longer."""
KEEP_SECONDS = 10.0
"""How long a thread keeps its connection. The pool would give it another each time, whose caches have gone cold."""

logger = logging.getLogger(__name__)


def in_groups(lane: Lane, django: Django, *, has_deadlines: bool = False, gives_way: bool = False) -> None:
    group = Group()
    database: Any = connections[DEFAULT_DB_ALIAS]
    database.keep_seconds = KEEP_SECONDS
    while True:
        retry_in = group.seconds_until_retry()
        jobs = lane.take(LARGEST_GROUP, database.seconds_left() if retry_in is None else retry_in)
        _tidy(database.give_back_if_stale)
        with backlog.undecided(None, min(job.arrived for job in jobs) if jobs and has_deadlines else None):
            group.run(partial(job.run, django) for job in jobs)
        _tidy(close_old_connections)
        if gives_way and len(lane):
            let_the_loop_catch_up()


def in_groups_giving_way(lane: Lane, django: Django) -> None:
    """For requests that come in crowds and can wait, while the event loop accepts bets and answers `/livez`."""
    in_groups(lane, django, gives_way=True)


def in_groups_before_deadlines(lane: Lane, django: Django) -> None:
    """Beside it a second thread reports its backlog, and goes on doing so however long a group takes."""
    threading.Thread(target=_report_backlog, args=[lane], name="backlog", daemon=True).start()
    in_groups(lane, django, has_deadlines=True)


def _report_backlog(lane: Lane) -> None:
    reporter, loop = backlog.Reporter(), LoopWatch()
    while True:
        time.sleep(backlog.REPORT_SECONDS)
        try:
            reporter.report(loop.stuck_since(), lane.oldest_arrival())
        except Exception as error:
            logger.info("The backlog of slips could not be reported: %s", type(error).__name__)
        _tidy(close_old_connections)


def _tidy(give_back: Callable[[], None]) -> None:
    try:
        give_back()
    except Exception as error:
        logger.info("A connection could not be closed: %s", type(error).__name__)
