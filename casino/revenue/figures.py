"""The figures of some play. Six are added up, and the rest follow from those."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from baccarat.engine.odds import percent


class Figures(NamedTuple):
    turnover: int = 0
    valid_turnover: int = 0
    returned: int = 0
    commission: int = 0
    theoretical_win: int = 0
    tax: int = 0

    @property
    def house_win(self) -> int:
        return self.turnover - self.returned

    @property
    def variance(self) -> int:
        return self.house_win - self.theoretical_win

    @property
    def win_percent(self) -> Decimal | None:
        """Voids can make turnover negative, and a loss would then read as a win."""
        return Decimal(percent(Fraction(self.house_win, self.turnover))) if self.turnover > 0 else None


def total(parts: Iterable[Figures]) -> Figures:
    return Figures(*map(sum, zip(*parts, strict=True)))


COLUMNS = ", ".join(Figures._fields)
SUMS = ", ".join(f"sum({name})::bigint AS {name}" for name in Figures._fields)
NEGATED = ", ".join(f"-{name}" for name in Figures._fields)
ANY_LEFT = " OR ".join(f"sum({name}) <> 0" for name in Figures._fields)
