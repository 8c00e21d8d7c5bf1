"""What one player has paid in, or been paid, in a gaming day. The approval threshold holds for these totals."""

from datetime import date
from typing import NamedTuple

from django.db.models import Q, Sum

from accounts.calendar import days
from accounts.models import CashMovement, House, Wallet

Kind, Status = CashMovement.Kind, CashMovement.Status

# A demo player's first entry. If it counted, every deposit on a demo's first day would need a second person.
_PLAY_MONEY = Q(wallet__player__is_demo=True, tender=CashMovement.Tender.OTHER, entries__sequence=1)


class Total(NamedTuple):
    done: int
    waiting: int
    """For a second person."""

    @property
    def amount(self) -> int:
        return self.done + self.waiting

    def room(self, house: House) -> int:
        """The most that one cashier can still add alone."""
        return max(house.approval_threshold - self.amount, 0)


def of(wallet: Wallet, kind: str, day: date) -> Total:
    """Over all tenders and cashiers. It stays true only while the wallet is locked.

    A deposit counts on the day it was taken. A withdrawal counts on each day that staff took a step to pay it,
    so one that was held over from yesterday cannot leave beside a fresh allowance. Until then it is only a request.
    """
    if kind == Kind.DEPOSIT:
        in_day = Q(requested_day=day) & ~_PLAY_MONEY
    else:
        handed_over = Q(handover__done_at__gte=days.start_of(day), handover__done_at__lt=days.end_of(day))
        in_day = Q(desk_day=day) | Q(decided_day=day) | handed_over
    sums = wallet.cash_movements.filter(in_day, kind=kind, is_test=wallet.is_test).aggregate(
        done=Sum("amount", filter=Q(status=Status.DONE), default=0),
        waiting=Sum("amount", filter=Q(status=Status.PENDING), default=0),
    )
    return Total(**sums)
