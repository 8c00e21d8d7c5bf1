"""The workers of the lanes for play. Each takes all the requests that are waiting, and runs them as one group."""

import logging
import threading
import time
from functools import partial

from django.db import close_old_connections

from accounts.core.groups import Group
from baccarat.rounds import backlog
from casino.http.arrival import LoopWatch, let_the_loop_catch_up
from casino.http.lanes.job import Django
from casino.http.lanes.lane import Lane

LARGEST_GROUP = 64
"""Larger groups save little more, and keep their first request and their table's lock waiting for longer."""

logger = logging.getLogger(__name__)


def in_groups(lane: Lane, django: Django, *, has_deadlines: bool = False, gives_way: bool = False) -> None:
    group = Group()
    while True:
        jobs = lane.take(LARGEST_GROUP, group.seconds_until_retry())
        with backlog.undecided(None, min(job.arrived for job in jobs) if jobs and has_deadlines else None):
            group.run(partial(job.run, django) for job in jobs)
        _give_back_connection()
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
        _give_back_connection()


def _give_back_connection() -> None:
    try:
        close_old_connections()
    except Exception as error:
        logger.info("A connection could not be closed: %s", type(error).__name__)
