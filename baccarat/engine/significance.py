"""Whether a simulation's counts are what a fair shoe would give."""

from collections import Counter
from collections.abc import Callable, Sequence
from math import erfc, sqrt
from statistics import NormalDist
from typing import NamedTuple

from baccarat.engine.cards import DECK, Card
from baccarat.engine.messages import Code, Message
from baccarat.engine.odds import Chances, fresh_chances
from baccarat.engine.rules import Rules
from baccarat.engine.shoe import ShoePlan
from baccarat.engine.simulation import Sample

CONFIDENCE = 0.99
FALSE_ALARM = 0.001
"""At most this share of runs with a fair shuffle fail, all their checks taken together."""
MIN_ROUNDS = 100_000
"""With fewer, a card meets a position too seldom for the chi-square approximation."""


class Check(Code):
    CARD_AGAINST_POSITION = "Card against position"
    RANK_AGAINST_POSITION = "Rank against position"
    SUIT_AGAINST_POSITION = "Suit against position"
    LEAST_EVEN_POSITION = "Card at the least even position ({position})"


class Return(NamedTuple):
    spot: str
    observed: float
    low: float
    high: float
    exact: float
    p: float


class ChiSquare(NamedTuple):
    name: Message
    statistic: float
    degrees_of_freedom: int
    p: float


class Findings(NamedTuple):
    returns: list[Return]
    chi_squares: list[ChiSquare]

    @property
    def threshold(self) -> float:
        return FALSE_ALARM / (len(self.returns) + len(self.chi_squares))

    def passes(self, check: Return | ChiSquare) -> bool:
        return check.p >= self.threshold

    @property
    def passed(self) -> bool:
        return all(map(self.passes, self.returns)) and all(map(self.passes, self.chi_squares))


def judge(tally: Sample, plan: ShoePlan, rules: Rules) -> Findings:
    seen, exact = Chances(tally.rounds, tally.scores, tally.pairs), fresh_chances(plan.decks)
    return Findings(
        [_return(spot, rules, seen, exact) for spot in rules.odds],
        [
            _against_position(Check.CARD_AGAINST_POSITION, tally, plan, lambda card: card),
            _against_position(Check.RANK_AGAINST_POSITION, tally, plan, lambda card: card[0]),
            _against_position(Check.SUIT_AGAINST_POSITION, tally, plan, lambda card: card[1]),
            _worst_position(tally),
        ],
    )


def _return(spot: str, rules: Rules, seen: Chances, exact: Chances) -> Return:
    observed, expected = float(seen.rtp(rules, spot)), float(exact.rtp(rules, spot))
    error = sqrt(exact.variance(rules, spot) / seen.sequences)
    margin = error * NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
    # A bet that cannot win, such as Perfect Pair from one deck, has only one possible return.
    p = 2 * _normal_tail(abs(observed - expected) / error) if error else float(observed == expected)
    return Return(spot, observed, observed - margin, observed + margin, expected, p)


def _against_position(check: Check, sample: Sample, plan: ShoePlan, kind: Callable[[Card], str]) -> ChiSquare:
    """Two-sided: counts that are too even are no more random than uneven ones."""
    positions, kinds = len(sample.cards), len(set(map(kind, DECK)))
    statistic = sum(_pearson(_grouped(cards, kind)) for cards in sample.cards)
    if positions == plan.size:
        # A whole shoe holds each card equally often, so its last position follows from the others.
        statistic *= (positions - 1) / positions
        positions -= 1
    freedom = (kinds - 1) * positions
    above = chi_square_tail(statistic, freedom)
    return ChiSquare(check(), statistic, freedom, 2 * min(above, 1 - above))


def _worst_position(sample: Sample) -> ChiSquare:
    """Checked separately, since a fault at one position would barely move the sum over all positions."""
    statistics = [_pearson([cards[card] for card in DECK]) for cards in sample.cards]
    worst, freedom = max(statistics), len(DECK) - 1
    p = 1 - (1 - chi_square_tail(worst, freedom)) ** len(statistics)
    return ChiSquare(Check.LEAST_EVEN_POSITION(position=statistics.index(worst) + 1), worst, freedom, p)


def _grouped(cards: Counter[Card], kind: Callable[[Card], str]) -> list[int]:
    counts: Counter[str] = Counter()
    for card in DECK:
        counts[kind(card)] += cards[card]
    return list(counts.values())


def _pearson(counts: Sequence[int]) -> float:
    expected = sum(counts) / len(counts)
    return sum((count - expected) ** 2 for count in counts) / expected


def chi_square_tail(statistic: float, freedom: int) -> float:
    """The chance of this much or more. Wilson and Hilferty's approximation is good from about 15 degrees of freedom.

    >>> round(chi_square_tail(67.505, 50), 3), round(chi_square_tail(86.661, 50), 4)
    (0.05, 0.001)
    """
    spread = 2 / (9 * freedom)
    return _normal_tail(((statistic / freedom) ** (1 / 3) - 1 + spread) / sqrt(spread))


def _normal_tail(z: float) -> float:
    return erfc(z / sqrt(2)) / 2
