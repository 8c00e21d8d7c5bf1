"""Each bet's exact house edge in a part-dealt shoe, as someone counting cards could work it out.

Only the burn card and the cards of finished rounds are read. Every other card counts as still in the shoe.
"""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from accounts.models import User
from baccarat.engine.cards import Card
from baccarat.engine.odds import chances, full_shoe, percent
from baccarat.engine.spots import SPOTS
from baccarat.models import Round, Shoe
from baccarat.models.corrections import standing_cards
from baccarat.models.tables import rule_set


class Edge(NamedTuple):
    name: str
    fresh: Fraction
    now: Fraction
    is_shut: bool
    """Whether this is a side bet and the shoe is past its last coup for side bets."""

    @property
    def favours_players(self) -> bool:
        return self.now < 0

    @property
    def text(self) -> str:
        return as_percent(self.now)


def as_percent(edge: Fraction) -> str:
    return f"{'−' if edge < 0 else ''}{percent(abs(edge))}%"


def may_see(user: User) -> bool:
    """A dealer may not see the edges, because they could tell the players."""
    return user.has_perms(["baccarat.view_shoe", "baccarat.view_bet"])


def of_shoes(shoes: Sequence[Shoe]) -> dict[Shoe, list[Edge]]:
    """The edges for each shoe's round in play, or else its next. This is one query if the shoes' tables are loaded."""
    seen: dict[int, list[Card]] = defaultdict(list)
    rules_in_play = {}
    rounds = Round.objects.filter(shoe__in=shoes).only("shoe", "rules", "status")
    for round in rounds.annotate(standing=standing_cards()):
        if round.in_play:
            rules_in_play[round.shoe_id] = round.rules_id
        else:
            seen[round.shoe_id] += round.standing.split()
    found = {}
    for shoe in shoes:
        rules = rule_set(rules_in_play.get(shoe.pk, shoe.table.rules_id))
        cards = tuple(sorted([*shoe.burn_card.split(), *seen[shoe.pk]]))
        is_late = not rules.terms.side_bets_open(shoe.next_number)
        found[shoe] = [
            Edge(SPOTS[spot].name, 1 - rules.terms.rtp[spot], edge, is_late and SPOTS[spot].is_side_bet)
            for spot, edge in _after(rules.pk, shoe.decks, cards).items()
        ]
    return found


@lru_cache(maxsize=256)
def _after(rules_id: int, decks: int, seen: tuple[Card, ...]) -> dict[str, Fraction]:
    left = full_shoe(decks)
    left.subtract(seen)
    rules, odds = rule_set(rules_id).terms.rules, chances(left)
    return {spot: 1 - odds.rtp(rules, spot) for spot in rules.odds}
