"""Everything that a rule version fixes, as one value."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from accounts.core import money
from baccarat.engine.odds import fresh_chances
from baccarat.engine.rules import PRESETS, Rules, customary_odds, ratio_text
from baccarat.engine.shoe import ShoePlan
from baccarat.engine.spots import SPOTS


class Limits(NamedTuple):
    minimum: int
    maximum: int


def default_limits(spot: str) -> Limits:
    unit = 10 ** money.places()
    return Limits(unit, (5000 if spot in ("player", "banker") else 500) * unit)


@dataclass(frozen=True)
class Terms:
    rules: Rules
    limits: Mapping[str, Limits]
    plan: ShoePlan = field(default_factory=ShoePlan)
    side_bet_rounds: int | None = None
    """None takes the default for this many decks."""

    @classmethod
    def preset(cls, name: str, spots: tuple[str, ...] = (), plan: ShoePlan | None = None) -> "Terms":
        rules = PRESETS[name]
        if spots:
            rules = Rules(rules.style, customary_odds(spots), rules.commission)
        return cls(rules, {spot: default_limits(spot) for spot in rules.odds}, plan or ShoePlan())

    @cached_property
    def rtp(self) -> dict[str, Fraction]:
        """Each offered bet's exact return from a fresh shoe."""
        chances = fresh_chances(self.plan.decks)
        return {spot: chances.rtp(self.rules, spot) for spot in self.rules.odds}

    @property
    def last_side_bet_round(self) -> int | None:
        if self.plan.reshuffle:
            return None
        return self.plan.default_side_bet_rounds if self.side_bet_rounds is None else self.side_bet_rounds

    def side_bets_open(self, round_number: int) -> bool:
        return self.last_side_bet_round is None or round_number <= self.last_side_bet_round

    def summary(self) -> dict[str, object]:
        """The terms as plain values, for the audit log."""
        values: dict[str, object] = {
            "rules": self.rules.style.value,
            "commission": f"{ratio_text(self.rules.commission * 100)}%",
            "decks": self.plan.decks,
            "reshuffle": self.plan.reshuffle,
            "cut_card": self.plan.cut_card,
            "last_side_bet_round": self.last_side_bet_round,
        }
        for spot in SPOTS.keys() & self.rules.odds.keys():
            values[f"{spot}_odds"] = ", ".join(map(ratio_text, self.rules.odds[spot].values()))
            values[f"{spot}_limits"] = " to ".join(map(money.to_text, self.limits[spot]))
        return values
