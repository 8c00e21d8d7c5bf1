"""Cash in, or cash out, above the threshold in one gaming day."""

from collections.abc import Sequence
from datetime import date

from accounts.core import money
from accounts.models import CashMovement
from casino.risk.detectors.finding import Finding, subject_of
from casino.risk.detectors.movements import WAY, cash_by_day, pending, total
from casino.risk.evidence import chart, figure, series
from casino.risk.models import Kind, Thresholds


def examine(
    player_id: int, movements: Sequence[CashMovement], limits: Thresholds, since: date
) -> Finding | None:
    cash = {key: group for key, group in cash_by_day(movements).items() if key[0] >= since}
    over = {key: group for key, group in cash.items() if total(group) > limits.cash_total}
    if not over:
        return None
    latest = max(day for day, _ in over)
    ways = [(WAY[kind], group) for (day, kind), group in over.items() if day == latest]
    figures = [figure("Gaming day", latest.isoformat(), "text")]
    for way, group in ways:
        figures += [
            figure(f"Cash {way}", total(group), "money"),
            figure(f"Movements {way}", len(group)),
            figure(f"Pending, {way}", pending(group), "money"),
        ]
        if unknown := total(movement for movement in group if not movement.tender):
            figures.append(figure(f"With no tender recorded, {way}", unknown, "money"))
    figures += [
        figure("Threshold", limits.cash_total, "money"),
        figure("Recent days above it", len({day for day, _ in over})),
    ]
    days = sorted({day for day, _ in cash})
    sums = " and ".join(f"{money.display(total(group))} {way}" for way, group in ways)
    return Finding(
        Kind.CASH_TOTAL,
        subject_of(player_id),
        [player_id],
        f"Cash of {sums} on {latest}",
        figures,
        chart(
            "Cash by gaming day",
            "Gaming day",
            days,
            *(
                series(f"Cash {way}", "bar", (total(cash.get((day, kind), [])) for day in days))
                for kind, way in WAY.items()
            ),
            series("Threshold", "limit", [limits.cash_total] * len(days)),
        ),
        facts=[movement.pk for group in over.values() for movement in group],
    )
