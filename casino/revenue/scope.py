"""Which play a figure covers, and how it can be grouped."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Any

from accounts.calendar.days import ONE_DAY

GROUPINGS = ("day", "month", "table", "player", "dealer", "shift", "partner")
NO_DEALER = 0
"""Stands for the dealer of a round that the software dealt."""
NO_PARTNER = 0
"""Stands for the partner of the house's own players."""


def month_end(day: date) -> date:
    return (day.replace(day=28) + timedelta(days=4)).replace(day=1) - ONE_DAY


@dataclass(frozen=True)
class Scope:
    """Gaming days, both included. The rest are ids or a shift's name, and None means all."""

    first: date
    last: date
    table: int | None = None
    player: int | None = None
    dealer: int | None = None
    shift: str | None = None
    partner: int | None = None

    @property
    def is_one_line(self) -> bool:
        return self.first == self.last and None not in (self.table, self.player, self.dealer, self.shift)

    def within(self, by: str, key: Any) -> "Scope":
        """The part of it that one group covers."""
        if by in ("day", "month"):
            end = month_end(key) if by == "month" else key
            return replace(self, first=max(self.first, key), last=min(self.last, end))
        return replace(self, **{by: key})

    @property
    def parameters(self) -> dict[str, Any]:
        return {
            "from": self.first,
            "to": self.last,
            "table": self.table,
            "player": self.player,
            "dealer": self.dealer,
            "shift": self.shift,
            "partner": self.partner,
        }

    @property
    def of_bets(self) -> str:
        """A condition on the table, the player, the dealer and the partner."""
        conditions = [f"{name}_id = %({name})s" for name in ("table", "player") if getattr(self, name)]
        if self.dealer is not None:
            conditions.append("dealer_id = %(dealer)s" if self.dealer else "dealer_id IS NULL")
        if self.partner is not None:
            whose = "= %(partner)s" if self.partner else "IS NULL"
            conditions.append(
                f"player_id IN (SELECT player_id FROM accounts_wallet WHERE partner_id {whose})"
            )
        return " AND ".join(conditions) or "true"

    @property
    def other_players(self) -> str:
        """A query for the players who are not the partner's."""
        whose = "IS DISTINCT FROM %(partner)s" if self.partner else "IS NOT NULL"
        return f"SELECT player_id FROM accounts_wallet WHERE partner_id {whose}"

    @property
    def of_any_day(self) -> str:
        return f"{self.of_bets} AND shift = %(shift)s" if self.shift else self.of_bets

    @property
    def of_lines(self) -> str:
        return f"day BETWEEN %(from)s AND %(to)s AND {self.of_any_day}"
