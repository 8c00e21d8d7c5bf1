"""Turnover and win, for one gaming day and for the periods shown beside it."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta
from math import ceil

from accounts.calendar import days
from baccarat import summaries
from baccarat.models.tables import rule_set
from baccarat.records import theoretical_win

HOUR = timedelta(hours=1)


@dataclass
class Sums:
    """The stakes and house win of some bets, such as one hour's or one table's."""

    house_win: int = 0
    stakes: Counter[tuple[int, str]] = field(default_factory=Counter)
    """By rule version and spot."""

    @property
    def turnover(self) -> int:
        return sum(self.stakes.values())

    @property
    def theoretical_win(self) -> int:
        return theoretical_win.rounded((pk, spot, stake) for (pk, spot), stake in self.stakes.items())

    def __add__(self, other: "Sums") -> "Sums":
        stakes = self.stakes.copy()
        stakes.update(other.stakes)  # Adding Counters with + would drop the negative stakes of corrections.
        return Sums(self.house_win + other.house_win, stakes)


@dataclass
class Takings:
    day: date
    by_hour: list[Sums]
    """This and `by_table` hold only real players' rounds that settled on this day."""
    by_table: dict[int, Sums] = field(default_factory=lambda: defaultdict(Sums))
    corrections: Sums = field(default_factory=Sums)
    real: Sums = field(default_factory=Sums)
    """Real players' rounds, with the `corrections` for voids of earlier days."""
    test: Sums = field(default_factory=Sums)

    @property
    def theoretical_win_of_parts(self) -> int:
        """Each table and the corrections are rounded separately, so this may differ from the day's total."""
        return sum(part.theoretical_win for part in [*self.by_table.values(), self.corrections])


def of_day(day: date) -> Takings:
    start = days.start_of(day)
    takings = Takings(day, [Sums() for _ in range(ceil((days.end_of(day) - start) / HOUR))])
    for row in summaries.of_day(day):
        if row.is_test:
            counted_in = [takings.test]
        elif row.is_correction:
            counted_in = [takings.real, takings.corrections]
        else:
            # A clock that was set back can date a round before its day began.
            in_hour = takings.by_hour[max(0, (row.hour - start) // HOUR)]
            counted_in = [takings.real, in_hour, takings.by_table[rule_set(row.rules_id).table_id]]
        for sums in counted_in:
            sums.stakes[row.rules_id, row.spot] += row.turnover
            sums.house_win += row.turnover - row.returned
    return takings


@dataclass
class Period:
    """Real players' play, with the corrections that were posted in the period."""

    total: Sums = field(default_factory=Sums)
    by_table: dict[int, Sums] = field(default_factory=lambda: defaultdict(Sums))
    corrections: dict[int, Sums] = field(default_factory=lambda: defaultdict(Sums))
    """By table. `by_table` leaves these out."""


def of_period(first: date, last: date) -> Period:
    period = Period()
    for row in summaries.of_period(first, last):
        tables = period.corrections if row.is_correction else period.by_table
        for sums in (period.total, tables[rule_set(row.rules_id).table_id]):
            sums.stakes[row.rules_id, row.spot] += row.turnover
            sums.house_win += row.turnover - row.returned
    return period
