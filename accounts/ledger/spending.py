"""What a player has staked, won and paid in, read from their daily totals."""

from datetime import date
from typing import NamedTuple

from django.db.models import Sum

from accounts.models import CashMovement, PlayerDay


class Totals(NamedTuple):
    staked: int
    net: int
    net_deposits: int
    """Deposits less paid withdrawals."""


def totals(player_id: int, since: date = date.min) -> Totals:
    sums = PlayerDay.objects.filter(wallet=player_id, day__gte=since).aggregate(
        **{name: Sum(name, default=0) for name in ("deposited", "staked", "returned")}
    )
    withdrawn = CashMovement.objects.filter(
        wallet=player_id,
        kind=CashMovement.Kind.WITHDRAWAL,
        status=CashMovement.Status.DONE,
        decided_day__gte=since,
    ).aggregate(paid=Sum("amount", default=0))["paid"]
    return Totals(sums["staked"], sums["returned"] - sums["staked"], sums["deposited"] - withdrawn)


def days_played(player_id: int, since: date) -> list[PlayerDay]:
    return list(PlayerDay.objects.filter(wallet=player_id, day__gte=since, staked__gt=0).order_by("day"))
