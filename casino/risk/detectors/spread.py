"""The exact distribution of what one round's bets win together, from a fresh shoe."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from math import exp, gcd, log, sqrt
from typing import NamedTuple

from baccarat.engine.odds import fresh_chances, fresh_outcomes
from baccarat.engine.payouts import price
from baccarat.engine.spots import SPOTS, PairSpot
from baccarat.models.tables import rule_set

TILTS = (0.1, 0.2, 0.4, 0.8, 1.6)
"""How much better than fair a cheat might do, in standard deviations a round."""


class Spread(NamedTuple):
    mean: float
    deviation: float
    log_moments: tuple[float, ...]
    """For each tilt t, the logarithm of the mean of exp(t × net ÷ deviation)."""

    def factors(self, net: int) -> list[float]:
        """The likelihood ratio of this result under each tilt. Under fair play, each has a mean of 1."""
        score = net / self.deviation
        return [
            exp(min(tilt * score - moment, 100)) for tilt, moment in zip(TILTS, self.log_moments, strict=True)
        ]


def of(rules_id: int, stakes: Mapping[str, int]) -> Spread | None:
    """None if the result is certain."""
    unit, spots = gcd(*stakes.values()), tuple(sorted(stakes))
    found = _in_units(rules_id, spots, tuple(stakes[spot] // unit for spot in spots))
    return found and Spread(found.mean * unit, found.deviation * unit, found.log_moments)


@lru_cache(maxsize=20_000)
def _in_units(rules_id: int, spots: tuple[str, ...], stakes: tuple[int, ...]) -> Spread | None:
    results = [
        (chance, sum(stake * net for stake, net in zip(stakes, nets, strict=True)))
        for nets, chance in _nets(rules_id, spots)
    ]
    if len({net for _, net in results}) == 1:
        return None
    mean = sum(chance * net for chance, net in results)
    deviation = sqrt(sum(chance * (net - mean) ** 2 for chance, net in results))
    best = max(net for _, net in results) / deviation  # Taken out of the sum, or long odds would overflow.
    moments = (
        tilt * best + log(sum(chance * exp(tilt * (net / deviation - best)) for chance, net in results))
        for tilt in TILTS
    )
    return Spread(mean, deviation, tuple(moments))


@lru_cache(maxsize=2048)
def _nets(rules_id: int, spots: tuple[str, ...]) -> list[tuple[tuple[float, ...], float]]:
    """Each way that unit stakes on these spots can end together, with its chance."""
    outcomes = fresh_outcomes(rule_set(rules_id).decks)
    ways: Counter[tuple[float, ...]] = Counter()
    columns = zip(*(_net_by_outcome(rules_id, spot) for spot in spots), strict=True)
    for nets, count in zip(columns, outcomes.values(), strict=True):
        ways[nets] += count
    sequences = outcomes.total()
    return [(nets, count / sequences) for nets, count in ways.items()]


@lru_cache(maxsize=512)
def _net_by_outcome(rules_id: int, spot: str) -> list[float]:
    terms, by_pairs = rule_set(rules_id).terms, isinstance(SPOTS[spot], PairSpot)
    chances = fresh_chances(terms.plan.decks)
    nets = {
        facts: float(price(terms.rules, spot, facts).returned - 1)
        for facts in (chances.pairs if by_pairs else chances.scores)
    }
    return [nets[pairs if by_pairs else score] for score, pairs in fresh_outcomes(terms.plan.decks)]
