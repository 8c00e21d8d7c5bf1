"""The most that the bets on a table could be paid, whatever is dealt. No shoe is read."""

from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import product

from baccarat.engine.cards import POINTS
from baccarat.engine.coup import Pair, Pairs, Score, deal
from baccarat.engine.payouts import price
from baccarat.engine.spots import SPOTS, PairSpot
from baccarat.models.tables import rule_set

Ratio = tuple[int, int]


@cache
def outcomes(decks: int) -> frozenset[tuple[Score, Pairs]]:
    """Every combination of score and pairs that can be dealt. A pair always starts its hand on an even total."""
    card = {points: card for card, points in POINTS.items()}
    kinds = [kind for kind in Pair if decks > 1 or kind is not Pair.SUITED]
    starts = {
        (deal(card[points] for points in (player, banker, 0, 0, fifth, sixth)).score, player % 2, banker % 2)
        for player, banker, fifth, sixth in product(range(10), repeat=4)
    }
    return frozenset(
        (score, Pairs(*pairs))
        for score, *odd in starts
        for pairs in product(*([Pair.NONE] if is_odd else kinds for is_odd in odd))
    )


@lru_cache(maxsize=256)
def _returns(rules_id: int) -> list[dict[str, Ratio]]:
    """Each different way that a round can pay, as the return on a unit stake on every spot."""
    terms = rule_set(rules_id).terms

    @cache
    def ratio(spot: str, facts: Score | Pairs) -> Ratio:
        return price(terms.rules, spot, facts).returned.as_integer_ratio()

    spots = list(terms.rules.odds)
    ways = {
        tuple(ratio(spot, pairs if isinstance(SPOTS[spot], PairSpot) else score) for spot in spots)
        for score, pairs in outcomes(terms.plan.decks)
    }
    return [dict(zip(spots, way, strict=True)) for way in ways]


def worst_case(rules_id: int, bets: Iterable[tuple[str, int]]) -> int:
    """`bets` are spots and stakes. The pay-out includes stakes, and is rounded bet by bet as settling does."""
    stakes: dict[str, Counter[int]] = {}
    for spot, stake in bets:
        stakes.setdefault(spot, Counter())[stake] += 1
    if not stakes:
        return 0

    @cache
    def paid(spot: str, ratio: Ratio) -> int:
        return sum(stake * ratio[0] // ratio[1] * count for stake, count in stakes[spot].items())

    return max(sum(paid(spot, way[spot]) for spot in stakes) for way in _returns(rules_id))
