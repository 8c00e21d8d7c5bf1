"""What the dashboard says about delivery. It holds with the worker stopped, which is when it matters most."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils.text import Truncator

from accounts.admin.common.columns import admin_url
from accounts.calendar import days
from accounts.mail import outbox
from accounts.models import ClosedDay
from casino.delivery import job, periods, recipients
from casino.delivery.models import Delivery, Schedule
from casino.seals.models import Seal

LATE_AFTER = job.SEAL_WAIT + timedelta(minutes=15)

Status = Delivery.Status


class Fault(NamedTuple):
    kind: str
    text: str
    url: str
    is_fault: bool = True


def troubled(now: datetime) -> QuerySet[Delivery]:
    unfinished = Delivery.objects.filter(status__in=[Status.PREPARING, Status.SENDING, Status.FAILED])
    is_late = Q(begun_at__lt=now - LATE_AFTER, sent_at=None)
    return unfinished.filter(~Q(problem="") | is_late).select_related("schedule").order_by("pk")


def describe(delivery: Delivery) -> str:
    problem = Truncator(delivery.problem or "It is late.").chars(120)
    return f"{delivery.schedule}, {delivery.period}. {problem}"


def of_schedules(now: datetime) -> Iterator[Fault]:
    running = list(Schedule.objects.filter(is_paused=False).prefetch_related("recipients").order_by("pk"))
    has_begun = ClosedDay.objects.exists()  # No day closes before the first money moves.
    seal_is_mailed = False
    for schedule in running:
        page, period = admin_url("delivery.schedule", "change", schedule.pk), periods.next_of(schedule)
        if has_begun and now > max(days.end_of(period.last_day), schedule.moved_at) + LATE_AFTER:
            text = f"{schedule} has sent nothing from {period.first_day} on. Ask the operator to look at the worker."
            yield Fault("Late delivery", text, page)
        for user in schedule.recipients.all():
            if why := recipients.unreachable(user, schedule.kinds):
                yield Fault("Recipient lost", f"{schedule} cannot go to {user}: {why.lower()}", page, False)
            elif schedule.frequency == Schedule.Frequency.DAILY:
                seal_is_mailed = True
    schedules = admin_url("delivery.schedule", "changelist")
    if running and not outbox.has_server():
        text = "Reports are only printed in the worker's log. Ask the operator to set CASINO_EMAIL_URL."
        yield Fault("No mail server", text, "", False)
    if Seal.objects.exists() and not seal_is_mailed:
        text = "Nobody gets each day's seal. Add a daily schedule, so that a copy is kept outside the casino."
        yield Fault("Seal not mailed", text, schedules, False)
