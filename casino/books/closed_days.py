"""Checks that each day's figures add up, and that each closed day still matches its record."""

from bisect import bisect_right
from collections.abc import Iterator
from datetime import date
from operator import attrgetter

from django.db.models import Sum

from accounts.calendar.days import ONE_DAY
from accounts.core.money import to_text
from accounts.models import ClosedDay, Wallet
from casino.books import daily
from casino.books.differences import Difference


def check_days(since: date = date.min) -> Iterator[Difference]:
    before = ClosedDay.objects.filter(day__lt=since).order_by("day").last()
    start = daily.Figures.from_record(before) if before else daily.BEFORE_OPENING
    days = [start, *daily.every_day(since=start)]
    for figures in days:
        for players, flow in figures.lines.items():
            if flow.unexplained:
                yield Difference(
                    f"Day {figures.day}", f"{to_text(flow.unexplained)} of {players} money is unexplained"
                )
    if before:
        yield from _check_wallets(days[-1])
    expected = days[1].day if days[1:] else None
    for closed in ClosedDay.objects.filter(day__gte=since).order_by("day").iterator():
        if expected and closed.day > expected:
            yield Difference(f"Day {expected}", f"has no closing record, though {closed.day} has")
        expected = closed.day + ONE_DAY
        latest = days[bisect_right(days, closed.day, key=attrgetter("day")) - 1]
        if problem := _changes(closed, latest.carried_to(closed.day)):
            yield Difference(f"Day {closed.day}", problem)


def _check_wallets(latest: daily.Figures) -> Iterator[Difference]:
    """Money that was slipped into an earlier day could be withdrawn long before the next full check."""
    held = Wallet.objects.aggregate(total=Sum("balance", default=0))["total"]
    due = sum(flow.closing.wallets for flow in latest.lines.values())
    if held != due:
        yield Difference("The wallets", f"hold {to_text(held)}, but the days' figures give {to_text(due)}")


def _changes(closed: ClosedDay, now: daily.Figures) -> str:
    if closed.figures == now.as_json():
        return ""
    try:
        changes = [
            f"{players} {name} from {to_text(recorded)} to {to_text(amount)}"
            for players, flow in daily.Figures.from_record(closed).lines.items()
            for name, recorded in flow.amounts.items()
            if (amount := now.lines[players].amounts[name]) != recorded
        ]
    except (KeyError, TypeError, ValueError):
        changes = []
    return f"its figures have changed since it closed: {', '.join(changes) or 'the record is unreadable'}"
