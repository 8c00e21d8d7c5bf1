"""Report jobs. The database row is the record of a job, so a message can safely be lost or repeated."""

import logging
import threading
from contextvars import copy_context
from datetime import timedelta

from celery import shared_task
from django.db.models import Q

from accounts.calendar import days
from casino.reports import jobs
from casino.reports.models import Report

LOST_AFTER = timedelta(seconds=10)

logger = logging.getLogger(__name__)
_senders = threading.BoundedSemaphore(16)


@shared_task  # type: ignore[untyped-decorator]
def make_report(report_id: int) -> None:
    jobs.run(report_id)


@shared_task  # type: ignore[untyped-decorator]
def requeue_stale() -> None:
    """Resend reports that have waited long, and running ones, whose worker may have died.

    If the worker is alive it holds the report's lock, and the second job does nothing.
    """
    now = days.now()
    stale = Report.objects.filter(
        Q(status=Report.Status.QUEUED, queued_at__lte=now - LOST_AFTER) | Q(status=Report.Status.RUNNING)
    )
    for report_id in stale.order_by("pk").values_list("pk", flat=True):
        make_report.delay(report_id)
        Report.objects.filter(pk=report_id).update(queued_at=now)


def send_soon(report_id: int) -> None:
    """Send from a thread, so that a broker that is down or silent never holds up a request.

    A timeout cannot replace the thread. The pgmq and Redis transports ignore Celery's publish timeout, and
    no connection setting ends the wait for a PostgreSQL that stops answering on an open connection.
    """
    if _senders.acquire(blocking=False):
        with_request_id = copy_context().run
        threading.Thread(
            target=with_request_id, args=[_send, report_id], name="send-report", daemon=True
        ).start()


def _send(report_id: int) -> None:
    try:
        make_report.apply_async([report_id], retry=False)
    except Exception as error:
        logger.warning("Report %s waits to be requeued: the broker gave %s", report_id, type(error).__name__)
    finally:
        _senders.release()
