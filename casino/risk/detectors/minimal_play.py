"""Money paid in and drawn out again, by any tender, with little at risk in between."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from itertools import accumulate
from typing import NamedTuple

from django.db import connection

from accounts.core import money
from accounts.models import CashMovement
from casino.risk.detectors.finding import Finding, subject_of
from casino.risk.detectors.movements import IN, OUT, pending, total
from casino.risk.evidence import chart, figure, series
from casino.risk.models import Kind, Thresholds

# Banker and Player in one round cancel out, or a hedge would pass for play.
_AT_RISK = """
    SELECT min(placed_at),
        (abs(sum(CASE spot WHEN 'banker' THEN stake WHEN 'player' THEN -stake ELSE 0 END))
            + sum(CASE WHEN spot IN ('banker', 'player') THEN 0 ELSE stake END))::bigint
    FROM baccarat_bet
    WHERE player_id = %s AND placed_at >= %s AND settled_day IS NOT NULL AND voided_day IS NULL AND NOT is_test
    GROUP BY round_id ORDER BY 1
"""


class _Stakes:
    def __init__(self, player_id: int, since: datetime) -> None:
        with connection.cursor() as cursor:
            cursor.execute(_AT_RISK, [player_id, since])
            rounds = cursor.fetchall()
        self._times = [at for at, _ in rounds]
        self._sums: list[int] = [0, *accumulate(stake for _, stake in rounds)]

    def between(self, first: CashMovement, last: CashMovement) -> int:
        start = bisect_left(self._times, first.requested_at)
        return self._sums[bisect_right(self._times, last.requested_at)] - self._sums[start]


class _Trip(NamedTuple):
    """From a deposit to a later withdrawal, by their places among the movements."""

    end: int
    passed_through: int
    start: int


def examine(
    player_id: int, movements: Sequence[CashMovement], limits: Thresholds, since: date
) -> Finding | None:
    trips = [trip for trip in _trips(movements, limits) if movements[trip.end].requested_day >= since]
    if not trips:
        return None
    stakes = _Stakes(player_id, movements[trips[0].start].requested_at)
    idle = [
        trip
        for trip in trips
        if stakes.between(movements[trip.start], movements[trip.end]) * 100
        < trip.passed_through * limits.minimal_play_percent
    ]
    if not idle:
        return None
    trip = max(idle, key=lambda each: (each.end, each.passed_through, -each.start))
    shown = movements[trip.start : trip.end + 1]
    paid_in, drawn = (total(each for each in shown if each.kind == kind) for kind in (IN, OUT))
    staked = stakes.between(shown[0], shown[-1])
    return Finding(
        Kind.MINIMAL_PLAY,
        subject_of(player_id),
        [player_id],
        f"{money.display(paid_in)} paid in and {money.display(drawn)} drawn out, "
        f"with {money.display(staked)} of play",
        [
            figure("Paid in", paid_in, "money"),
            figure("Drawn out", drawn, "money"),
            figure("Pending, in or out", pending(shown), "money"),
            figure("Staked in between", staked, "money"),
            figure("Stakes as a share of what passed through", 100 * staked / trip.passed_through, "percent"),
            figure("Threshold", limits.minimal_play_percent, "percent"),
            figure("Hours from first to last", _hours(shown[0], shown[-1]), "number"),
            figure("Paid in by", _tenders(shown, IN), "text"),
            figure("Drawn out by", _tenders(shown, OUT), "text"),
        ],
        chart(
            "Running totals",
            "Movement",
            [str(each) for each in shown],
            series("Paid in", "line", accumulate(each.amount * (each.kind == IN) for each in shown)),
            series("Drawn out", "line", accumulate(each.amount * (each.kind == OUT) for each in shown)),
            series("Staked", "line", (stakes.between(shown[0], each) for each in shown)),
        ),
        facts=sorted({movements[each.end].pk for each in idle}),
    )


def _trips(movements: Sequence[CashMovement], limits: Thresholds) -> Iterator[_Trip]:
    """Only what was paid in since the start can pass through, so drawing older money or winnings is no trip."""
    for start, first in enumerate(movements):
        if first.kind != IN:
            continue
        held = passed = 0
        for end, movement in enumerate(movements[start:], start):
            if (movement.requested_day - first.requested_day).days >= limits.minimal_play_days:
                break
            if movement.kind == IN:
                # A partner moves a whole balance in and out at each visit, and that must not add up.
                if movement.tender == CashMovement.BY_PARTNER and passed >= held and passed:
                    break
                held += movement.amount
            elif drawn := min(held, movement.amount):
                held, passed = held - drawn, passed + drawn
                if passed >= limits.minimal_play_amount:
                    yield _Trip(end, passed, start)


def _hours(first: CashMovement, last: CashMovement) -> float:
    return (last.requested_at - first.requested_at).total_seconds() / 3600


def _tenders(movements: Sequence[CashMovement], kind: str) -> str:
    return ", ".join(sorted({each.tender or "not recorded" for each in movements if each.kind == kind}))
