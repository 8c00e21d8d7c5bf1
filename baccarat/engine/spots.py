"""Every bet the game knows. Pay-outs, exact odds, admin, help and the felt all follow from `SPOTS`.

A spot's key is the code for its name and its help text, which are written only here.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Generic, NamedTuple, TypeVar

from baccarat.engine.coup import Pair, Pairs, Score, Winner
from baccarat.engine.messages import Code, Words

WIN = "win"
PUSH = "push"

Facts = TypeVar("Facts", Score, Pairs)


class PayLabel(Code):
    ONE_HAND = "in one hand"
    BOTH_HANDS = "in both hands"
    TWO_CARDS = "on two cards"
    THREE_CARDS = "on three cards"
    NATURAL = "with a natural"
    MARGIN = "by {points} points"


class PayLine(NamedTuple):
    """One way for a bet to win, with its customary odds."""

    odds: Fraction
    label: str = ""


Line = PayLine  # The released name.


@dataclass(frozen=True)
class _Spot(Generic[Facts]):
    key: str
    name: str
    wins_when: str
    lines: Mapping[str, PayLine]
    decide: Callable[[Facts], str | None]
    """Gives the key of the line that won, PUSH, or None for no win."""
    colour: Winner = Winner.TIE
    """The spot has this side's colour, and lies at this side's end of the felt."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", Words(self.name))

    @property
    def is_side_bet(self) -> bool:
        """Side bets are not taken late in a shoe."""
        return self.key not in tuple(Winner)


class ScoreSpot(_Spot[Score]):
    """A bet decided by the totals and the number of cards."""


class PairSpot(_Spot[Pairs]):
    """A bet decided by each hand's first two cards."""


Spot = ScoreSpot | PairSpot


def _pays(odds: int | str) -> dict[str, PayLine]:
    return {WIN: PayLine(Fraction(odds))}


def _win_if(condition: object) -> str | None:
    return WIN if condition else None


def _hand(side: Winner) -> Callable[[Score], str | None]:
    return lambda score: PUSH if score.winner is Winner.TIE else _win_if(score.winner is side)


def banker_wins_with(score: Score, points: int) -> bool:
    return score.winner is Winner.BANKER and score.banker == points


def is_banker_seven(score: Score) -> bool:
    return banker_wins_with(score, 7) and score.banker_cards == 3


def _perfect_pair(pairs: Pairs) -> str | None:
    return (None, "one", "both")[pairs.count(Pair.SUITED)]


def _lucky_six(score: Score) -> str | None:
    if not banker_wins_with(score, 6):
        return None
    return "two_cards" if score.banker_cards == 2 else "three_cards"


def _bonus(side: Winner, name: str, wins_when: str) -> ScoreSpot:
    margins = {4: 1, 5: 2, 6: 4, 7: 6, 8: 10, 9: 30}
    lines = {"natural": PayLine(Fraction(1), PayLabel.NATURAL())}
    lines |= {
        f"by_{margin}": PayLine(Fraction(odds), PayLabel.MARGIN(points=margin))
        for margin, odds in margins.items()
    }

    def decide(score: Score) -> str | None:
        if score.natural and score.winner is Winner.TIE:
            return PUSH
        if score.winner is not side:
            return None
        line = "natural" if score.natural else f"by_{abs(score.player - score.banker)}"
        return line if line in lines else None

    return ScoreSpot(f"{side}_bonus", name, wins_when, lines, decide, side)


_ALL: tuple[Spot, ...] = (
    ScoreSpot("player", "Player", "Player wins; a tie pushes", _pays(1), _hand(Winner.PLAYER), Winner.PLAYER),
    ScoreSpot("banker", "Banker", "Banker wins; a tie pushes", _pays(1), _hand(Winner.BANKER), Winner.BANKER),
    ScoreSpot(
        "tie", "Tie", "The totals are equal", _pays(8), lambda score: _win_if(score.winner is Winner.TIE)
    ),
    PairSpot(
        "player_pair",
        "Player Pair",
        "Player's first two cards have one rank",
        _pays(11),
        lambda pairs: _win_if(pairs.player),
        Winner.PLAYER,
    ),
    PairSpot(
        "banker_pair",
        "Banker Pair",
        "Banker's first two cards have one rank",
        _pays(11),
        lambda pairs: _win_if(pairs.banker),
        Winner.BANKER,
    ),
    PairSpot(
        "either_pair",
        "Either Pair",
        "One or both hands are pairs",
        _pays(5),
        lambda pairs: _win_if(any(pairs)),
    ),
    PairSpot(
        "perfect_pair",
        "Perfect Pair",
        "A hand's first two cards have one rank and one suit",
        {
            "one": PayLine(Fraction(25), PayLabel.ONE_HAND()),
            "both": PayLine(Fraction(200), PayLabel.BOTH_HANDS()),
        },
        _perfect_pair,
    ),
    ScoreSpot(
        "super_six",
        "Super Six",
        "Banker wins with 6",
        _pays(15),
        lambda score: _win_if(banker_wins_with(score, 6)),
    ),
    ScoreSpot(
        "lucky_six",
        "Lucky Six",
        "Banker wins with 6, paid by its number of cards",
        {
            "two_cards": PayLine(Fraction(12), PayLabel.TWO_CARDS()),
            "three_cards": PayLine(Fraction(20), PayLabel.THREE_CARDS()),
        },
        _lucky_six,
    ),
    _bonus(
        Winner.PLAYER,
        "Player Bonus",
        "Player wins with a natural, or by 4 points or more; tied naturals push",
    ),
    _bonus(
        Winner.BANKER,
        "Banker Bonus",
        "Banker wins with a natural, or by 4 points or more; tied naturals push",
    ),
    ScoreSpot(
        "banker_seven",
        "Banker Seven",
        "Banker wins with a three-card 7",
        _pays(40),
        lambda score: _win_if(is_banker_seven(score)),
        Winner.BANKER,
    ),
    ScoreSpot(
        "player_eight",
        "Player Eight",
        "Player wins with a three-card 8",
        _pays(25),
        lambda score: _win_if(score.winner is Winner.PLAYER and (score.player, score.player_cards) == (8, 3)),
        Winner.PLAYER,
    ),
    ScoreSpot(
        "big",
        "Big",
        "Five or six cards are dealt",
        _pays("0.54"),
        lambda score: _win_if(score.player_cards + score.banker_cards > 4),
    ),
    ScoreSpot(
        "small",
        "Small",
        "Only four cards are dealt",
        _pays("1.5"),
        lambda score: _win_if(score.player_cards + score.banker_cards == 4),
    ),
)
SPOTS: dict[str, Spot] = {spot.key: spot for spot in _ALL}
