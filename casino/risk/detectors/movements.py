"""A player's deposits and withdrawals, as the detectors of money see them."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date

from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from accounts.models import CashMovement

IN, OUT = CashMovement.Kind.DEPOSIT, CashMovement.Kind.WITHDRAWAL
WAY: dict[str, str] = {IN: "in", OUT: "out"}


def counted() -> QuerySet[CashMovement]:
    """Pending movements count. Declined ones, adjustments and test players' do not."""
    real = CashMovement.objects.filter(kind__in=WAY, is_test=False)
    return real.exclude(status=CashMovement.Status.DECLINED)


def of_player(player_id: int, since: date) -> list[CashMovement]:
    dated = counted().alias(day=Coalesce("desk_day", "requested_day"))
    return list(dated.filter(wallet=player_id, day__gte=since).order_by("requested_at", "pk"))


def day_of(movement: CashMovement) -> date:
    return movement.desk_day or movement.requested_day


def cash_by_day(movements: Iterable[CashMovement]) -> dict[tuple[date, str], list[CashMovement]]:
    """By gaming day and kind, in order. A movement whose tender is not recorded may be cash, so it counts."""
    found = defaultdict(list)
    for movement in movements:
        if movement.tender in (CashMovement.Tender.CASH, ""):
            found[day_of(movement), movement.kind].append(movement)
    return dict(sorted(found.items()))


def total(movements: Iterable[CashMovement]) -> int:
    return sum(movement.amount for movement in movements)


def pending(movements: Iterable[CashMovement]) -> int:
    return total(movement for movement in movements if movement.status == CashMovement.Status.PENDING)
