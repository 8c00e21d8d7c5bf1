"""A side bet's exact return before a round, from the cards that anyone at the table had seen by then."""

import random
from collections import Counter
from fractions import Fraction
from functools import lru_cache
from math import sqrt
from typing import NamedTuple

from baccarat.engine.cards import Card
from baccarat.engine.coup import MAX_CARDS
from baccarat.engine.odds import full_shoe, rtp_in
from baccarat.engine.rules import Rules, Style
from baccarat.models import Round
from baccarat.models.corrections import standing_cards
from baccarat.models.rounds import FACE_DOWN
from baccarat.models.tables import rule_set
from casino.risk.detectors.plays import Play

DEPTHS = 8
SAMPLES = 120


class Edge(NamedTuple):
    for_player: float
    """What the player expects to gain on a unit stake."""
    cards_seen: int


def before(play: Play, spot: str) -> Edge:
    """The cards of void rounds have left the shoe too. Cards burnt unseen count as still in it."""
    rounds = Round.objects.filter(shoe=play.shoe, pk__lte=play.round).order_by("pk")
    *earlier, (_, burn_card) = rounds.values_list(standing_cards(), "shoe__burn_card")
    shown = " ".join([burn_card, *(cards for cards, _ in earlier)]).split()
    seen = sorted(card for card in shown if card != FACE_DOWN)
    return Edge(_gain(play.rules, spot, "".join(seen)), len(seen))


@lru_cache(maxsize=8192)
def _gain(rules_id: int, spot: str, seen: str) -> float:
    cards: Counter[Card] = Counter(seen[at : at + 2] for at in range(0, len(seen), 2))
    terms = rule_set(rules_id).terms
    left = full_shoe(terms.plan.decks) - cards
    return float(rtp_in(left, terms.rules, spot) - 1) if left.total() >= MAX_CARDS else 0.0


def chance_of_favour(rules_id: int, spot: str, cards_seen: int) -> float:
    """How often a shoe that is dealt this deep favours the player. It errs on the high side."""
    terms = rule_set(rules_id).terms
    odds = tuple(terms.rules.odds[spot].items())
    return _chance_of_favour(spot, odds, terms.plan.decks, cards_seen * DEPTHS // terms.plan.size)


@lru_cache(maxsize=1024)
def _chance_of_favour(spot: str, odds: tuple[tuple[str, Fraction], ...], decks: int, depth: int) -> float:
    """Sampled at the deep end of this part of the shoe, where it is likeliest, with a margin for sampling error."""
    rules, chance = Rules(Style.COMMISSION, {spot: dict(odds)}), random.Random(depth)
    cards = sorted(full_shoe(decks).elements())
    left = max(len(cards) * (DEPTHS - depth - 1) // DEPTHS, 2 * MAX_CARDS)
    hits = sum(rtp_in(Counter(chance.sample(cards, left)), rules, spot) > 1 for _ in range(SAMPLES))
    return min(1.0, (hits + sqrt(hits) + 2) / SAMPLES)
