import math
from collections.abc import Iterable
from typing import NamedTuple


class Figure(NamedTuple):
    """One line of a report. Without a target it is only for information."""

    what: str
    measured: str
    target: str = ""
    met: bool = True

    def __str__(self) -> str:
        verdict = f"target {self.target}: {'met' if self.met else 'MISSED'}" if self.target else ""
        return f"{self.what:<48} {self.measured:>12}   {verdict}".rstrip()


def under(what: str, value: float, limit: float, unit: str) -> Figure:
    return Figure(what, f"{value:,.1f} {unit}", f"under {limit:,} {unit}", value < limit)


def at_most(what: str, value: float, most: float, unit: str) -> Figure:
    return Figure(what, f"{value:,.1f} {unit}", f"at most {round(most, 1):,} {unit}", value <= most)


def at_least(what: str, value: float, least: float, unit: str) -> Figure:
    return Figure(what, f"{value:,.1f} {unit}", f"at least {least:,} {unit}", value >= least)


def none_of(what: str, count: int) -> Figure:
    return Figure(what, f"{count:,}", "none", count == 0)


def percentile(values: Iterable[float], percent: float) -> float:
    """By nearest rank, so that it is a value that was measured."""
    ordered = sorted(values)
    return ordered[max(0, math.ceil(len(ordered) * percent / 100) - 1)]
