"""Moving each delivery on. Every step finds its work in the database and commits with its row locked,
so it is safe to miss, to repeat and to run twice at once.
"""

import logging
from collections.abc import Callable, Iterable
from datetime import date, datetime, timedelta
from typing import Any

from accounts.calendar import days
from accounts.core.actions import action
from casino.delivery import deliveries, periods, schedules
from casino.delivery.models import Delivery, Schedule
from casino.reports import actions as reports
from casino.reports.models import Report
from casino.seals.models import Seal

SEAL_WAIT = timedelta(hours=1)
"""A lost key must not hold the reports back. The next seal that is mailed covers the day too."""
FIRST_RETRY = timedelta(minutes=5)
LONGEST_RETRY = timedelta(hours=6)

logger = logging.getLogger(__name__)
Status = Delivery.Status


def run() -> None:
    closed = periods.closed_through()
    running = Schedule.objects.filter(is_paused=False, next_day__lte=closed).order_by("pk")
    due = [schedule for schedule in running if periods.next_of(schedule).last_day <= closed]
    # One period a run, so that a long outage is caught up in order and does not crowd out other jobs.
    _each(due, lambda pk: _begin(pk, closed))
    unfinished = Delivery.objects.filter(status__in=[Status.PREPARING, Status.SENDING])
    _each(unfinished.order_by("pk"), _advance)


def _each(rows: Iterable[Schedule | Delivery], step: Callable[[int], None]) -> None:
    for row in rows:
        try:
            step(row.pk)
        except Exception:  # It must not hold up the others. The next run tries it again.
            logger.exception("Delivery is held up at %r", row)


@action
def _begin(schedule_id: int, closed: date) -> None:
    schedule = schedules.lock(schedule_id)
    period = periods.next_of(schedule)
    if schedule.is_paused or period.last_day > closed:
        return
    now = days.now()
    schedule.next_day, schedule.moved_at = period.last_day + days.ONE_DAY, now
    schedule.save(update_fields=["next_day", "moved_at"])
    delivery = Delivery.objects.create(schedule=schedule, begun_at=now, **period._asdict())
    wanted = [options | period._asdict() for options in schedules.report_options(schedule)]
    delivery.reports.set([_report(schedule, fields, now) for fields in wanted])


def _report(schedule: Schedule, fields: dict[str, Any], now: datetime) -> Report:
    """The workbook that closing the day has asked for, if that is the one wanted."""
    if made := Report.objects.filter(requested_by=None, **fields).first():
        return made
    report = Report.objects.create(**fields, requested_by=schedule.saved_by, requested_at=now, queued_at=now)
    reports.queue(None, "report_requested", report)
    return report


@action
def _advance(delivery_id: int) -> None:
    delivery = deliveries.lock(delivery_id)
    if delivery.status == Status.PREPARING and _is_ready(delivery):
        deliveries.queue(delivery, list(delivery.schedule.recipients.order_by("pk")))
        delivery.status = Status.SENDING
    if delivery.status == Status.SENDING:
        deliveries.follow(delivery)


def _is_ready(delivery: Delivery) -> bool:
    now, unmade = days.now(), list(delivery.reports.exclude(status=Report.Status.DONE).order_by("pk"))
    failed = [report for report in unmade if report.status == Report.Status.FAILED]
    delivery.problem = " ".join(f"{report} failed. {report.error}" for report in failed)
    if not failed:
        delivery.retry_at = None
    elif delivery.retry_at is None:
        delivery.retry_at = now + min(FIRST_RETRY * 2 ** min(delivery.retries, 10), LONGEST_RETRY)
    elif delivery.retry_at <= now:
        delivery.retries, delivery.retry_at = delivery.retries + 1, None
        _make_again(failed, now)
    delivery.save(update_fields=["problem", "retries", "retry_at"])
    if unmade:
        return False
    return now >= delivery.begun_at + SEAL_WAIT or Seal.objects.filter(day=delivery.last_day).exists()


def _make_again(failed: list[Report], now: datetime) -> None:
    """A full disk or a storage that was down is mended by someone who cannot press Retry."""
    for report in failed:
        still_failed = Report.objects.filter(pk=report.pk, status=Report.Status.FAILED)
        if still_failed.update(status=Report.Status.QUEUED, queued_at=now, attempts=0, error=""):
            reports.queue(None, "report_retried", report)
