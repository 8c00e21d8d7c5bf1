"""A pay table: the bets on offer, their odds, and how the house keeps its edge on Banker."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction

from baccarat.engine.messages import Code, EngineError, Message
from baccarat.engine.spots import SPOTS

Odds = Mapping[str, Mapping[str, Fraction]]
"""By spot, then by pay line: what a win pays, to 1."""


class Style(StrEnum):
    COMMISSION = "commission"
    NO_COMMISSION = "no-commission"
    SEVEN_PUSH = "seven-push"


class BankerTerms(Code):
    COMMISSION = "{percent}% commission on Banker wins"
    NO_COMMISSION = "No commission; Banker pays half on 6"
    SEVEN_PUSH = "No commission; a three-card Banker 7 pushes"


class RuleProblem(Code):
    COMMISSION_OUT_OF_RANGE = "Commission is at least 0% and below 100%."
    COMMISSION_NOT_ALLOWED = "A table with {style} rules cannot also take commission."
    NO_BETS = "A table offers at least one bet."
    UNKNOWN_BET = "There is no bet called {spot!r}."
    WRONG_ODDS = "{name} needs odds above zero for each way it can win."


@dataclass(frozen=True)
class Rules:
    style: Style
    odds: Odds
    commission: Fraction = Fraction(0)
    """The share of a Banker win that the house keeps."""

    def __post_init__(self) -> None:
        if not 0 <= self.commission < 1:
            raise EngineError(RuleProblem.COMMISSION_OUT_OF_RANGE())
        if self.commission and self.style is not Style.COMMISSION:
            raise EngineError(RuleProblem.COMMISSION_NOT_ALLOWED(style=self.style))
        if not self.odds:
            raise EngineError(RuleProblem.NO_BETS())
        for key, lines in self.odds.items():
            if key not in SPOTS:
                raise EngineError(RuleProblem.UNKNOWN_BET(spot=key))
            if lines.keys() != SPOTS[key].lines.keys() or min(lines.values()) <= 0:
                raise EngineError(RuleProblem.WRONG_ODDS(spot=key, name=SPOTS[key].name))

    @property
    def banker_terms(self) -> Message:
        """What the limit sign says about Banker wins."""
        if self.style is Style.COMMISSION:
            return BankerTerms.COMMISSION(percent=ratio_text(self.commission * 100))
        return BankerTerms.SEVEN_PUSH() if self.style is Style.SEVEN_PUSH else BankerTerms.NO_COMMISSION()

    def with_every_bet(self) -> "Rules":
        """Bets that these rules do not offer get their customary odds."""
        return replace(self, odds={**customary_odds(SPOTS), **self.odds})


def customary_odds(spots: Iterable[str]) -> Odds:
    return {key: {name: line.odds for name, line in SPOTS[key].lines.items()} for key in spots}


def ratio_text(ratio: Fraction) -> str:
    """A decimal where one is exact, else a fraction. `Fraction` reads both back.

    >>> ratio_text(Fraction(27, 50)), ratio_text(Fraction(200)), ratio_text(Fraction(1, 3))
    ('0.54', '200', '1/3')
    """
    decimal = Decimal(ratio.numerator) / ratio.denominator
    return f"{decimal:f}" if Fraction(decimal) == ratio else str(ratio)


_USUAL_SPOTS = ("player", "banker", "tie", "player_pair", "banker_pair")
PRESETS: dict[str, Rules] = {
    rules.style.value: rules
    for rules in (
        Rules(Style.COMMISSION, customary_odds(_USUAL_SPOTS), Fraction(5, 100)),
        Rules(Style.NO_COMMISSION, customary_odds((*_USUAL_SPOTS, "super_six"))),
        Rules(Style.SEVEN_PUSH, customary_odds((*_USUAL_SPOTS, "banker_seven", "player_eight"))),
    )
}
