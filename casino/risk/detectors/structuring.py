"""Cash kept just under the daily threshold, several times within days."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from accounts.core import money
from accounts.models import CashMovement
from casino.risk.detectors.finding import Finding, subject_of
from casino.risk.detectors.movements import WAY, cash_by_day, pending, total
from casino.risk.evidence import chart, figure, series
from casino.risk.models import Kind, Thresholds


class _NearMiss(NamedTuple):
    day: date
    kind: str
    movements: list[CashMovement]


def examine(
    player_id: int, movements: Sequence[CashMovement], limits: Thresholds, since: date
) -> Finding | None:
    near = list(_near_misses(movements, limits))
    places: set[int] = set()
    for last in near:
        window = [
            place
            for place, each in enumerate(near)
            if each.kind == last.kind and 0 <= (last.day - each.day).days < limits.structuring_days
        ]
        if last.day >= since and len(window) >= limits.structuring_count:
            places.update(window)
    if not places:
        return None
    found = [near[place] for place in sorted(places)]
    parts = [movement for each in found for movement in each.movements]
    amounts = [total(each.movements) for each in found]
    return Finding(
        Kind.STRUCTURING,
        subject_of(player_id),
        [player_id],
        f"{len(found)} sums of cash just under {money.short(limits.cash_total)}, "
        f"{money.display(sum(amounts))} in all",
        [
            figure("Sums just under the threshold", len(found)),
            figure("Together", sum(amounts), "money"),
            figure("Pending", pending(parts), "money"),
            figure("Smallest", min(amounts), "money"),
            figure("Largest", max(amounts), "money"),
            figure("Threshold", limits.cash_total, "money"),
            figure("First gaming day", found[0].day.isoformat(), "text"),
            figure("Last gaming day", found[-1].day.isoformat(), "text"),
            figure("Cashiers", len({each.cashier_id for each in parts if each.cashier_id})),
        ],
        chart(
            "Each sum against the threshold",
            "Gaming day",
            [each.day for each in found],
            *(
                series(
                    f"Cash {way}",
                    "bar",
                    (total(each.movements) if each.kind == kind else None for each in found),
                )
                for kind, way in WAY.items()
                if any(each.kind == kind for each in found)
            ),
            series("Threshold", "limit", [limits.cash_total] * len(found)),
        ),
        facts=[movement.pk for movement in parts],
    )


def _near_misses(movements: Sequence[CashMovement], limits: Thresholds) -> Iterator[_NearMiss]:
    """Single movements, and days on which smaller ones add up to as much."""

    def is_near(amount: int) -> bool:
        return limits.cash_total * limits.structuring_percent <= amount * 100 <= limits.cash_total * 100

    for (day, kind), group in cash_by_day(movements).items():
        if singles := [movement for movement in group if is_near(movement.amount)]:
            yield from (_NearMiss(day, kind, [movement]) for movement in singles)
        elif is_near(total(group)):
            yield _NearMiss(day, kind, group)
