"""Closing gaming days. Each step finds its work in the database, so it is safe to repeat or run twice."""

import logging
from datetime import date

from django.db import connection
from django.db.models import Min

from accounts import audit
from accounts.calendar import days
from accounts.core.actions import action
from accounts.models import ClosedDay, Entry, House
from baccarat.betting import sessions
from casino.books import daily
from casino.reports import actions as reports
from casino.revenue.tasks import keep_revenue
from casino.seals import sealing

# Closing takes the day gate exclusively, and bets wait behind it. So it gives up well before a bet would
# time out, and the next scheduled run tries again.
GATE_WAIT = "1s"

logger = logging.getLogger(__name__)


def close_due() -> list[date]:
    """Close and seal every day that is over, oldest first. Returns the days that this call closed."""
    closed = _close()
    try:
        sealing.seal_due(closed)
    except Exception:
        # Such as a file storage that is down. The days stay closed, and the next run seals them.
        logger.exception("Closed days could not be sealed")
    if closed:
        keep_revenue()  # Now, so that the day's reconciliation finds its summaries.
    return closed


def _close() -> list[date]:
    last = ClosedDay.objects.order_by("day").last()
    day = last.day + days.ONE_DAY if last else Entry.objects.aggregate(first=Min("gaming_day"))["first"]
    if day is None or day >= days.today():
        return []
    sessions.end_lapsed()
    last_over = _shut()
    sessions.end_lapsed()  # A round that was in progress may have begun another session.
    figures = daily.Figures.from_record(last) if last else daily.BEFORE_OPENING
    closed = []
    while day <= last_over:
        figures = daily.figures(day, since=figures)
        if _record(figures):
            closed.append(day)
        day += days.ONE_DAY
    return closed


@action
def _shut() -> date:
    """Wait for every transaction that is dated before today. Afterwards, no new one can be."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT set_config('lock_timeout', %s, true)", [GATE_WAIT])
    yesterday = days.enter_alone().day - days.ONE_DAY
    # Whoever holds this row now is waiting at the gate, so waiting for them would be a deadlock.
    House.objects.select_for_update(no_key=True, nowait=True).get()
    House.objects.update(closed_through=yesterday)
    return yesterday


@action
def _record(figures: daily.Figures) -> bool:
    moment = days.enter()
    closed, is_new = ClosedDay.objects.get_or_create(
        day=figures.day, defaults={"closed_at": moment.now, "figures": figures.as_json()}
    )
    if is_new:
        audit.event(moment, None, "day_closed", closed).save()
        reports.request_for_closed_day(figures.day)
    return is_new
