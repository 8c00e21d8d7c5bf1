"""A gaming day's figures.

Wallet balances come from the ledger, and the rest from bets and cash movements, so each checks the other.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from datetime import date
from itertools import groupby
from operator import attrgetter
from typing import Any

from accounts.calendar.days import ONE_DAY
from accounts.core.sql.snapshots import snapshot, stream
from accounts.models import ClosedDay

# Each flow is dated by a column that is written only once, so a closed day's figures never change.
_FLOWS = """
    SELECT day, is_test, name, sum(amount) AS amount FROM (
        SELECT gaming_day AS day, is_test, 'wallets' AS name, amount FROM accounts_entry
        UNION ALL
        SELECT day, is_test, name, flow.amount FROM (
            SELECT placed_day, settled_day, voided_day, is_test,
                sum(stake) AS stake, sum(stake - returned) AS win
            FROM baccarat_bet
            WHERE settled_day BETWEEN %(first)s AND %(last)s OR voided_day BETWEEN %(first)s AND %(last)s
                -- This matches the partial index of carried bets. Other bets settled on the day they were placed.
                OR placed_day BETWEEN %(first)s AND %(last)s AND (settled_day IS NULL OR settled_day > placed_day)
            GROUP BY placed_day, settled_day, voided_day, is_test
        ) bets, LATERAL (VALUES
            (placed_day, 'open_stakes', stake, true),
            (coalesce(settled_day, voided_day), 'open_stakes', -stake, true),
            (settled_day, 'house_win', win, true),
            (voided_day, 'house_win', -win, settled_day IS NOT NULL)
        ) flow (day, name, amount, applies) WHERE applies
        UNION ALL
        -- Above, a void undoes the win as first settled. Here it undoes what corrections made of that.
        SELECT day, is_test, 'house_win', sign * (previous_returned - change.returned)
        FROM baccarat_correctedbet change JOIN baccarat_bet bet ON bet.id = bet_id,
            LATERAL (VALUES (gaming_day, 1), (voided_day, -1)) flow (day, sign)
        UNION ALL
        SELECT day, is_test, name, flow.amount FROM accounts_cashmovement cash, LATERAL (VALUES
            (requested_day, 'held_withdrawals', cash.amount, kind = 'withdrawal'),
            (decided_day, 'held_withdrawals', -cash.amount, kind = 'withdrawal'),
            (decided_day, 'paid_withdrawals', cash.amount, kind = 'withdrawal' AND status = 'done'),
            (decided_day, 'deposits', cash.amount, kind = 'deposit' AND status = 'done'),
            (decided_day, 'adjustments', cash.amount, kind = 'adjustment' AND status = 'done')
        ) flow (day, name, amount, applies) WHERE applies
    ) flows WHERE day BETWEEN %(first)s AND %(last)s GROUP BY day, is_test, name ORDER BY day
"""


@dataclass(frozen=True)
class Holdings:
    """What the house owes its players at one instant."""

    wallets: int = 0
    open_stakes: int = 0
    held_withdrawals: int = 0

    @property
    def total(self) -> int:
        return self.wallets + self.open_stakes + self.held_withdrawals


@dataclass(frozen=True)
class MoneyFlow:
    """What was owed to either real or test players at each end of a day, and what moved in between."""

    opening: Holdings = Holdings()
    closing: Holdings = Holdings()
    deposits: int = 0
    paid_withdrawals: int = 0
    adjustments: int = 0
    house_win: int = 0

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "MoneyFlow":
        ends: dict[str, Any] = {end: Holdings(**stored[end]) for end in ("opening", "closing")}
        return cls(**stored | ends)

    @property
    def expected(self) -> int:
        return self.opening.total + self.deposits - self.paid_withdrawals + self.adjustments - self.house_win

    @property
    def unexplained(self) -> int:
        """Zero when the daily identity holds."""
        return self.closing.total - self.expected

    @property
    def amounts(self) -> dict[str, int]:
        """Every figure, under its name in words."""
        named = asdict(self)
        for end in ("opening", "closing"):
            named |= {f"{end} {name}": amount for name, amount in named.pop(end).items()}
        return {name.replace("_", " "): amount for name, amount in named.items()}

    def followed_by(self, flows: Counter[str]) -> "MoneyFlow":
        opening = self.closing
        closing = Holdings(
            opening.wallets + flows["wallets"],
            opening.open_stakes + flows["open_stakes"],
            opening.held_withdrawals + flows["held_withdrawals"],
        )
        return MoneyFlow(
            opening,
            closing,
            flows["deposits"],
            flows["paid_withdrawals"],
            flows["adjustments"],
            flows["house_win"],
        )


@dataclass(frozen=True)
class Figures:
    day: date
    real: MoneyFlow = MoneyFlow()
    test: MoneyFlow = MoneyFlow()

    @classmethod
    def from_record(cls, closed: ClosedDay) -> "Figures":
        return cls(
            closed.day,
            MoneyFlow.from_json(closed.figures["real"]),
            MoneyFlow.from_json(closed.figures["test"]),
        )

    @property
    def lines(self) -> dict[str, MoneyFlow]:
        return {"real": self.real, "test": self.test}

    def as_json(self) -> dict[str, Any]:
        """The form that a ClosedDay keeps, in minor units."""
        return {"real": asdict(self.real), "test": asdict(self.test)}

    def carried_to(self, day: date) -> "Figures":
        """The figures of this day, or of a later one if no money has moved since."""
        if day == self.day:
            return self
        return Figures(day, self.real.followed_by(Counter()), self.test.followed_by(Counter()))


BEFORE_OPENING = Figures(date.min)


def every_day(through: date = date.max, since: Figures = BEFORE_OPENING) -> Iterator[Figures]:
    """The days after `since` on which money moved, in order, from one pass over those days' rows."""
    last = since
    rows_by_day = groupby(stream(_FLOWS, {"first": since.day + ONE_DAY, "last": through}), attrgetter("day"))
    for day, rows in rows_by_day:
        real, test = Counter[str](), Counter[str]()
        for row in rows:
            (test if row.is_test else real)[row.name] = int(row.amount)
        last = Figures(day, last.real.followed_by(real), last.test.followed_by(test))
        yield last


def figures(day: date, since: Figures = BEFORE_OPENING) -> Figures:
    """One day's figures, added up from the first entry, or from an earlier day's figures if given."""
    with snapshot():
        return [since, *every_day(day, since)][-1].carried_to(day)
