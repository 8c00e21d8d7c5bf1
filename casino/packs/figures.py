"""A period's figures, from those that were stored as its days closed."""

from dataclasses import replace
from datetime import date
from functools import reduce

from accounts.models import ClosedDay
from casino.books.daily import Figures, MoneyFlow


def of_period(first_day: date, last_day: date) -> Figures:
    closed = ClosedDay.objects.filter(day__range=(first_day, last_day)).order_by("day")
    each = [Figures.from_record(day) for day in closed] or [Figures(last_day)]
    return Figures(
        last_day, reduce(_joined, (day.real for day in each)), reduce(_joined, (day.test for day in each))
    )


def _joined(earlier: MoneyFlow, later: MoneyFlow) -> MoneyFlow:
    return replace(
        earlier,
        closing=later.closing,
        deposits=earlier.deposits + later.deposits,
        paid_withdrawals=earlier.paid_withdrawals + later.paid_withdrawals,
        adjustments=earlier.adjustments + later.adjustments,
        house_win=earlier.house_win + later.house_win,
    )


def identity(flow: MoneyFlow) -> dict[str, int]:
    """Read downwards."""
    return {
        "Owed to players at the start": flow.opening.total,
        "Plus deposits": flow.deposits,
        "Less paid withdrawals": flow.paid_withdrawals,
        "Plus adjustments": flow.adjustments,
        "Less house win": flow.house_win,
        "Owed to players at the end": flow.closing.total,
        "Unexplained": flow.unexplained,
    }
