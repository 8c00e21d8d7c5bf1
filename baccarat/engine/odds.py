"""Exact odds for any pay table and any cards left in a shoe, by counting ordered sequences."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product
from math import perm

from baccarat.engine.cards import DECK, POINTS, Card
from baccarat.engine.coup import (
    MAX_CARDS,
    Pair,
    Pairs,
    Score,
    Winner,
    banker_draws,
    is_natural,
    pair_of,
    player_draws,
)
from baccarat.engine.messages import EngineError
from baccarat.engine.payouts import Result, price
from baccarat.engine.rules import Rules
from baccarat.engine.shoe import ShoeProblem
from baccarat.engine.spots import SPOTS, PairSpot

_POINTS = range(10)


@dataclass(frozen=True)
class Chances:
    """Of the `sequences` ways to draw six cards in order, how many give each score and each mix of pairs."""

    sequences: int
    scores: Mapping[Score, int]
    pairs: Mapping[Pairs, int]

    def ways(self, winner: Winner) -> int:
        return sum(ways for score, ways in self.scores.items() if score.winner is winner)

    def returns(self, rules: Rules, key: str) -> Counter[Fraction]:
        """The number of sequences for each return on a unit stake."""
        spread: Counter[Fraction] = Counter()
        for facts, ways in (self.pairs if isinstance(SPOTS[key], PairSpot) else self.scores).items():
            # Most scores lose a side bet, and fractions are slow to hash, so losses are counted as the rest.
            if (priced := price(rules, key, facts)).result is not Result.NO_WIN:
                spread[priced.returned] += ways
        spread[Fraction(0)] = self.sequences - spread.total()
        return +spread

    def rtp(self, rules: Rules, key: str) -> Fraction:
        """The expected return on a unit stake, before rounding to the minor unit."""
        return self._moment(rules, key, 1)

    def variance(self, rules: Rules, key: str) -> Fraction:
        return self._moment(rules, key, 2) - self.rtp(rules, key) ** 2

    def _moment(self, rules: Rules, key: str, power: int) -> Fraction:
        weighted = sum(returned**power * ways for returned, ways in self.returns(rules, key).items())
        return Fraction(weighted, self.sequences)


def percent(share: Fraction, places: int = 4) -> str:
    """
    >>> percent(Fraction(2, 3))
    '66.6667'
    """
    return f"{Decimal(round(share * 100 * 10**places)).scaleb(-places):f}"


def full_shoe(decks: int) -> Counter[Card]:
    return Counter(dict.fromkeys(DECK, decks))


@cache
def fresh_chances(decks: int) -> Chances:
    return chances(full_shoe(decks))


def chances(shoe: Mapping[Card, int]) -> Chances:
    """`shoe` says how many of each card are left."""
    size = sum(shoe.values())
    if size < MAX_CARDS or min(shoe.values()) < 0:
        raise EngineError(ShoeProblem.TOO_SMALL_FOR_ODDS(least=MAX_CARDS))
    return Chances(perm(size, MAX_CARDS), +_count_scores(shoe, size), +_count_pairs(shoe, size))


def rtp_in(shoe: Mapping[Card, int], rules: Rules, key: str) -> Fraction:
    """As `chances(shoe).rtp(rules, key)`, but it counts only what decides this one bet."""
    size = sum(shoe.values())
    if isinstance(SPOTS[key], PairSpot):
        return Chances(perm(size, MAX_CARDS), {}, _count_pairs(shoe, size)).rtp(rules, key)
    return Chances(perm(size, MAX_CARDS), +_count_scores(shoe, size), {}).rtp(rules, key)


@cache
def fresh_outcomes(decks: int) -> Counter[tuple[Score, Pairs]]:
    """The sequences that give each score together with each mix of pairs. Bets on one round are not independent.

    >>> fresh_outcomes(8).total() == fresh_chances(8).sequences
    True
    """
    shoe = full_shoe(decks)
    size, left = shoe.total(), _by_points(shoe)
    openings: dict[tuple[Pairs, int, int], _Openings] = {}
    for (pairs, a, b, c, d), ways in _paired_openings(shoe).items():
        openings.setdefault((pairs, (a + b) % 10, (c + d) % 10), _Openings(left)).add(ways, (a, b, c, d))
    outcomes: Counter[tuple[Score, Pairs]] = Counter()
    for (pairs, player, banker), opening in openings.items():
        for score, ways in _endings(player, banker, opening):
            used = score.player_cards + score.banker_cards
            outcomes[score, pairs] += ways * perm(size - used, MAX_CARDS - used)
    return +outcomes


def _paired_openings(shoe: Counter[Card]) -> Counter[tuple[Pairs, int, int, int, int]]:
    """The ways to deal four cards, by their pairs and by Player's and then Banker's points."""
    hands = [
        (first, second, pair_of(first, second), POINTS[first], POINTS[second])
        for first, second in combinations_with_replacement(sorted(shoe, key=POINTS.__getitem__), 2)
    ]
    # In a full shoe, any hand of one kind leaves the same chances, so one stands for them all.
    kinds: Counter[tuple[Pair, int, int]] = Counter()
    examples = {}
    for first, second, pair, a, b in hands:
        kinds[pair, a, b] += _ways_to_hold(shoe, first, second)
        examples[pair, a, b] = first, second
    found: Counter[tuple[Pairs, int, int, int, int]] = Counter()
    for (player, a, b), ways in kinds.items():
        rest = shoe - Counter(examples[player, a, b])
        for first, second, banker, c, d in hands:
            found[Pairs(player, banker), a, b, c, d] += ways * _ways_to_hold(rest, first, second)
    return +found


def _ways_to_hold(shoe: Counter[Card], first: Card, second: Card) -> int:
    return perm(shoe[first], 2) if first == second else 2 * shoe[first] * shoe[second]


def _by_points(shoe: Mapping[Card, int]) -> list[int]:
    return [sum(count for card, count in shoe.items() if POINTS[card] == points) for points in _POINTS]


class _Openings:
    """All the four-card openings with the same two totals.

    Keeping sums of what they took from the shoe gives the ways to draw any third cards by one
    multiplication, instead of one per opening.
    """

    def __init__(self, left: list[int]) -> None:
        self.left = left
        self.ways = 0
        self.took = [0] * 10
        self.took_both = [[0] * 10 for _ in _POINTS]

    def add(self, ways: int, points: tuple[int, ...]) -> None:
        self.ways += ways
        for first in points:
            self.took[first] += ways
            for second in points:
                self.took_both[first][second] += ways

    def then(self, fifth: int) -> int:
        return self.ways * self.left[fifth] - self.took[fifth]

    def then_both(self, fifth: int, sixth: int) -> int:
        """The sum over openings of ways × (fifths left − taken) × (sixths left − taken), multiplied out."""
        sixths = self.left[sixth] - (fifth == sixth)
        return self.then(fifth) * sixths - self.left[fifth] * self.took[sixth] + self.took_both[fifth][sixth]


def _count_scores(shoe: Mapping[Card, int], size: int) -> Counter[Score]:
    left = _by_points(shoe)
    openings = {totals: _Openings(left) for totals in product(_POINTS, repeat=2)}
    for (a, b), (c, d) in product(combinations_with_replacement(_POINTS, 2), repeat=2):
        ways = left[a] * (left[b] - (b == a))
        ways *= (left[c] - (c == a) - (c == b)) * (left[d] - (d == a) - (d == b) - (d == c))
        orders = (1 + (a != b)) * (1 + (c != d))
        openings[(a + b) % 10, (c + d) % 10].add(ways * orders, (a, b, c, d))

    scores: Counter[Score] = Counter()
    for (player, banker), opening in openings.items():
        for score, ways in _endings(player, banker, opening):
            used = score.player_cards + score.banker_cards
            scores[score] += ways * perm(size - used, MAX_CARDS - used)
    return scores


def _endings(player: int, banker: int, opening: _Openings) -> Iterator[tuple[Score, int]]:
    if is_natural(player) or is_natural(banker) or not (player_draws(player) or banker_draws(banker, None)):
        yield Score(player, banker, 2, 2), opening.ways
        return
    for fifth in _POINTS:
        if not player_draws(player):
            yield Score(player, (banker + fifth) % 10, 2, 3), opening.then(fifth)
        elif not banker_draws(banker, fifth):
            yield Score((player + fifth) % 10, banker, 3, 2), opening.then(fifth)
        else:
            for sixth in _POINTS:
                yield (
                    Score((player + fifth) % 10, (banker + sixth) % 10, 3, 3),
                    opening.then_both(fifth, sixth),
                )


def _count_pairs(shoe: Mapping[Card, int], size: int) -> Counter[Pairs]:
    ranks: Counter[str] = Counter()
    for card, count in shoe.items():
        ranks[card[0]] += count
    all_suited = sum(perm(count, 2) for count in shoe.values())
    all_ranked = sum(perm(count, 2) for count in ranks.values())

    # By Player's kind of pair: the ways for Banker to hold one suit, one rank, or anything.
    held = {player: [0, 0, 0] for player in Pair}
    banker_hands, last_two = perm(size - 2, 2), perm(size - 4, 2)
    for first, second in product(shoe, repeat=2):
        player = pair_of(first, second)
        seconds = shoe[second] - (first == second)
        ways = shoe[first] * seconds * last_two
        # Taking one of n like cards leaves Banker 2(n − 1) fewer ordered pairs of them.
        suited = all_suited - 2 * (shoe[first] - 1) - 2 * (seconds - 1)
        ranked = all_ranked - 2 * (ranks[first[0]] - 1) - 2 * (ranks[second[0]] - bool(player) - 1)
        sums = held[player]
        sums[0] += ways * suited
        sums[1] += ways * ranked
        sums[2] += ways * banker_hands

    pairs: Counter[Pairs] = Counter()
    for player, (suited, ranked, anything) in held.items():
        pairs[Pairs(player, Pair.SUITED)] = suited
        pairs[Pairs(player, Pair.MIXED)] = ranked - suited
        pairs[Pairs(player, Pair.NONE)] = anything - ranked
    return pairs
