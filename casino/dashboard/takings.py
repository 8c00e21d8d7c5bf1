"""One gaming day's turnover and win, read through the indexes on that day alone."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta
from math import ceil

from django.db import connection

from accounts.calendar import days
from baccarat.models.tables import rule_set
from baccarat.records import theoretical_win

HOUR = timedelta(hours=1)

# A bet settled and voided on one day adds nothing to it. Corrections have no hour.
_BETS = """
    SELECT round.rules_id, bet.spot, bet.is_test,
        greatest(0, floor(date_part('epoch', round.settled_at - %(start)s) / 3600))::int,
        sum(bet.stake)::bigint, sum(bet.stake - bet.returned)::bigint
    FROM (SELECT * FROM baccarat_round WHERE settled_day = %(day)s) round
    -- A FULL JOIN cannot be planned as a nested loop. The planner would choose one, and take quadratic time,
    -- while its statistics have no rows for today.
    FULL JOIN (
        SELECT * FROM baccarat_bet WHERE settled_day = %(day)s AND voided_day IS DISTINCT FROM %(day)s
    ) bet ON bet.round_id = round.id
    GROUP BY 1, 2, 3, 4 HAVING sum(bet.stake) > 0
    UNION ALL
    SELECT round.rules_id, bet.spot, bet.is_test, NULL,
        -sum(bet.stake)::bigint, -sum(bet.stake - bet.returned)::bigint
    FROM baccarat_bet bet JOIN baccarat_round round ON round.id = bet.round_id
    WHERE bet.voided_day = %(day)s AND bet.settled_day < %(day)s
    GROUP BY 1, 2, 3
"""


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
    with connection.cursor() as cursor:
        cursor.execute(_BETS, {"day": day, "start": start})
        rows = cursor.fetchall()
    for rules_id, spot, is_test, hour, stake, win in rows:
        if is_test:
            counted_in = [takings.test]
        elif hour is None:
            counted_in = [takings.real, takings.corrections]
        else:
            at_table = takings.by_table[rule_set(rules_id).table_id]
            counted_in = [takings.real, takings.by_hour[hour], at_table]
        for sums in counted_in:
            sums.stakes[rules_id, spot] += stake
            sums.house_win += win
    return takings
