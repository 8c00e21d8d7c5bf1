"""The periods that a reader picks from, and the one that each is set beside."""

from dataclasses import replace
from datetime import date

from django.db.models import Max, Min

from accounts.calendar.days import ONE_DAY
from accounts.models import ClosedDay
from casino.revenue.scope import Scope, month_end


def usual(today: date) -> dict[str, tuple[date, date]]:
    month, year = today.replace(day=1), today.replace(month=1, day=1)
    return {
        "Today": (today, today),
        "Yesterday": (today - ONE_DAY, today - ONE_DAY),
        "This month": (month, today),
        "Last month": (_months_before(month, 1), month - ONE_DAY),
        "This year": (year, today),
        "Last year": (_months_before(year, 12), year - ONE_DAY),
    }


def before(scope: Scope) -> Scope:
    """Like with like: whole months with whole months, and the start of a month or year with that of the last."""
    first, last = scope.first, scope.last
    months = (last.year - first.year) * 12 + last.month - first.month + 1
    if first.day == 1 and last == month_end(last):
        return replace(scope, first=_months_before(first, months), last=first - ONE_DAY)
    if first.day == 1 and first < last and (months == 1 or (first.month == 1 and months <= 12)):
        back = 1 if months == 1 else 12
        return replace(scope, first=_months_before(first, back), last=_months_before(last, back))
    return replace(scope, first=first - (last - first) - ONE_DAY, last=first - ONE_DAY)


def days_in(scope: Scope) -> list[date]:
    return [scope.first + number * ONE_DAY for number in range((scope.last - scope.first).days + 1)]


def closed_before(day: date | None, first: date, last: date) -> str:
    """The closed days from `first` to `last` that lie before `day`, if there is one, in words. Empty if none does."""
    closed = ClosedDay.objects.filter(day__range=(first, last), day__lt=day or date.max)
    ends = dict.fromkeys(closed.aggregate(Min("day"), Max("day")).values())
    return "" if None in ends else f"gaming day{'s' * (len(ends) - 1)} {' to '.join(map(str, ends))}"


def _months_before(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 - months, 12)
    end = month_end(date(year, month + 1, 1))
    return end.replace(day=min(day.day, end.day))
