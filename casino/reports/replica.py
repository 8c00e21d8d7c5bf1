"""Reading a report from the replica, once it holds all that the primary had when the attempt began."""

import logging
import time
from collections.abc import Callable
from typing import TypeVar

from django.db import Error

from accounts.core.sql import databases
from casino.reports.models import Report

CATCH_UP_SECONDS = 10
POLL_SECONDS = 0.05

T = TypeVar("T")
logger = logging.getLogger(__name__)


def read(report: Report, work: Callable[[], T]) -> T | None:
    """The work's result, or None if the primary must do it: there is no replica, it is behind, or it failed."""
    if (replica := databases.replica()) is None:
        return None
    try:
        with databases.using(replica):
            replica.ensure_connection()
            replica.connection.is_watched = True  # A frozen replica would otherwise hold the report for ever.
            if _catches_up(report):
                return work()
        why = f"the replica did not catch up in {CATCH_UP_SECONDS} seconds"
    except Error as error:
        # Such as a conflict with recovery. If the report itself is at fault, the primary will say so too.
        why = f"the replica gave {type(error.__cause__ or error).__name__}"
    logger.warning("%s is read from the primary, since %s", report, why)
    return None


def _catches_up(report: Report) -> bool:
    """Wait for the commit that began this attempt, which stored a random file name.

    A standby replays commits in order, so it then has all the earlier ones. Comparing positions in the log would
    prove less: a standby of another database, or of a former primary, can be further on and still lack them.
    """
    deadline = time.monotonic() + CATCH_UP_SECONDS
    while not Report.objects.filter(pk=report.pk, file=report.file.name).exists():
        if time.monotonic() > deadline:
            return False
        time.sleep(POLL_SECONDS)
    return True
