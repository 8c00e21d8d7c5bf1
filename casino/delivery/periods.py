"""The gaming days that one delivery covers."""

from calendar import monthrange
from datetime import date, timedelta
from typing import NamedTuple

from django.db.models import Max

from accounts.models import ClosedDay
from casino.delivery.models import Schedule


class Period(NamedTuple):
    first_day: date
    last_day: date


def around(day: date, frequency: str) -> Period:
    """The whole day, week or month that the day is in."""
    if frequency == Schedule.Frequency.WEEKLY:
        monday = day - timedelta(days=day.weekday())
        return Period(monday, monday + timedelta(days=6))
    if frequency == Schedule.Frequency.MONTHLY:
        return Period(day.replace(day=1), day.replace(day=monthrange(day.year, day.month)[1]))
    return Period(day, day)


def next_of(schedule: Schedule) -> Period:
    return around(schedule.next_day, schedule.frequency)


def closed_through() -> date:
    """The last day whose figures are recorded. The house's own mark moves before they are."""
    last: date | None = ClosedDay.objects.aggregate(last=Max("day"))["last"]
    return last or date.min
