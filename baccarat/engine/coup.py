"""One round's cards, and the drawing rules that decide how many there are."""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum, StrEnum
from functools import cache
from typing import NamedTuple

from baccarat.engine.cards import POINTS, Card, total
from baccarat.engine.messages import Code, EngineError

MAX_CARDS = 6


class Side(StrEnum):
    PLAYER = "player"
    BANKER = "banker"


class Winner(StrEnum):
    PLAYER = "player"
    BANKER = "banker"
    TIE = "tie"


class Pair(IntEnum):
    NONE = 0
    MIXED = 1
    SUITED = 2


class CoupProblem(Code):
    TOO_FEW_CARDS = "The round needs another card."
    TOO_MANY_CARDS = "The round was complete before this card."


class OutOfCardsError(EngineError):
    """The cards ended before the round did."""


# By Banker's total: the points of Player's third card against which Banker draws.
BANKER_DRAWS_AGAINST: dict[int, frozenset[int]] = {
    **dict.fromkeys((0, 1, 2), frozenset(range(10))),
    3: frozenset(range(10)) - {8},
    4: frozenset(range(2, 8)),
    5: frozenset(range(4, 8)),
    6: frozenset({6, 7}),
    7: frozenset(),
}


def is_natural(two_card_total: int) -> bool:
    return two_card_total >= 8


def player_draws(player_total: int) -> bool:
    return player_total <= 5


def banker_draws(banker_total: int, player_third: int | None) -> bool:
    """`player_third` is the points of Player's third card, or None if Player stood."""
    if player_third is None:
        return banker_total <= 5
    return player_third in BANKER_DRAWS_AGAINST[banker_total]


class Score(NamedTuple):
    """The totals, and how many cards made them."""

    player: int
    banker: int
    player_cards: int
    banker_cards: int

    @property
    def winner(self) -> Winner:
        if self.player == self.banker:
            return Winner.TIE
        return Winner.PLAYER if self.player > self.banker else Winner.BANKER

    @property
    def natural(self) -> bool:
        return self.player_cards == self.banker_cards == 2 and is_natural(max(self.player, self.banker))


class Pairs(NamedTuple):
    player: Pair
    banker: Pair


@cache
def pair_of(first: Card, second: Card) -> Pair:
    if first[0] != second[0]:
        return Pair.NONE
    return Pair.SUITED if first == second else Pair.MIXED


# Few scores and pairs are possible, and looking one up is several times quicker than building it.
_score, _pairs = cache(Score), cache(Pairs)


class Coup(NamedTuple):
    """A complete round."""

    player: tuple[Card, ...]
    banker: tuple[Card, ...]
    score: Score
    pairs: Pairs

    @property
    def cards(self) -> tuple[Card, ...]:
        """In dealing order."""
        player, banker = self.player, self.banker
        return (player[0], banker[0], player[1], banker[1], *player[2:], *banker[2:])

    def facts(self) -> dict[str, object]:
        """The public JSON form of a round."""
        return {"player": list(self.player), "banker": list(self.banker), **_result(self.score, self.pairs)}


@cache
def _result(score: Score, pairs: Pairs) -> dict[str, object]:
    return {
        "player_total": score.player,
        "banker_total": score.banker,
        "winner": score.winner.value,
        "natural": score.natural,
        "player_pair": bool(pairs.player),
        "banker_pair": bool(pairs.banker),
    }


def deal(cards: Iterable[Card]) -> Coup:
    """Play one round, taking no more cards than it needs.

    >>> deal("Ks 3d 5h 3c Qs 9d".split()).score
    Score(player=5, banker=6, player_cards=3, banker_cards=2)
    """
    shoe: Iterator[Card] = iter(cards)
    try:
        first, second, third, fourth = next(shoe), next(shoe), next(shoe), next(shoe)
        player: tuple[Card, ...] = (first, third)
        banker: tuple[Card, ...] = (second, fourth)
        player_total = (POINTS[first] + POINTS[third]) % 10
        banker_total = (POINTS[second] + POINTS[fourth]) % 10
        if not (is_natural(player_total) or is_natural(banker_total)):
            drawn = None
            if player_draws(player_total):
                player += (next(shoe),)
                drawn = POINTS[player[2]]
                player_total = (player_total + drawn) % 10
            if banker_draws(banker_total, drawn):
                banker += (next(shoe),)
                banker_total = (banker_total + POINTS[banker[2]]) % 10
    except StopIteration:
        raise OutOfCardsError(CoupProblem.TOO_FEW_CARDS()) from None
    score = _score(player_total, banker_total, len(player), len(banker))
    return Coup(player, banker, score, _pairs(pair_of(first, third), pair_of(second, fourth)))


UNKNOWN_FACTS: dict[str, object] = dict.fromkeys(deal(["9s"] * 4).facts())
"""The names in `Coup.facts`, each with None, for a round whose cards are not all known."""


def hands(cards: Sequence[Card]) -> dict[Side, list[Card]]:
    """Sort the cards of a round, complete or not, from dealing order into hands."""
    held = {Side.PLAYER: list(cards[0:4:2]), Side.BANKER: list(cards[1:4:2])}
    for dealt in range(4, len(cards)):
        if side := next_side(cards[:dealt]):
            held[side].append(cards[dealt])
    return held


def next_side(cards: Sequence[Card]) -> Side | None:
    """The hand that gets the card after these, or None once the round is complete.

    >>> next_side("Ks 3d 5h 3c".split()), next_side("Ks 3d 5h 3c Qs".split())
    (<Side.PLAYER: 'player'>, None)
    """
    if len(cards) < 4:
        return Side.BANKER if len(cards) % 2 else Side.PLAYER
    player_total, banker_total = total(cards[0:4:2]), total(cards[1:4:2])
    if is_natural(player_total) or is_natural(banker_total):
        return None
    if not player_draws(player_total):
        return Side.BANKER if len(cards) == 4 and banker_draws(banker_total, None) else None
    if len(cards) == 4:
        return Side.PLAYER
    return Side.BANKER if len(cards) == 5 and banker_draws(banker_total, POINTS[cards[4]]) else None
