"""Theoretical win: what the house expects to win from some stakes.

It is each stake times the exact house edge of its spot in a fresh shoe, under the rules of its round.
Add up exact values and round last, so that a total does not depend on how its stakes were grouped.
"""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction

from baccarat.models.tables import rule_set

Stakes = Iterable[tuple[int, str, int]]
"""Each is a rule version's id, a spot, and the amount staked on it."""


def exact(stakes: Stakes) -> Fraction:
    # Adding fractions is slow, and a dashboard adds thousands. They have few different denominators.
    numerators: Counter[int] = Counter()
    for pk, spot, amount in stakes:
        returned, staked = rule_set(pk).terms.rtp[spot].as_integer_ratio()
        numerators[staked] += amount * (staked - returned)
    return sum((Fraction(top, bottom) for bottom, top in numerators.items()), Fraction())


def rounded(stakes: Stakes) -> int:
    """In minor units. A half goes to the even neighbour."""
    return round(exact(stakes))
