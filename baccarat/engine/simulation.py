"""Dealing many shoes with the tables' own shuffle and drawing rules, and counting what came out."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from baccarat.engine.cards import Card
from baccarat.engine.coup import MAX_CARDS, Coup, Pairs, Score, deal
from baccarat.engine.shoe import ShoePlan, burn_size
from baccarat.engine.shuffle import shuffled


@dataclass
class Sample:
    """What a simulation dealt. Scores and pairs decide every bet, so their counts can settle any pay table."""

    shoes: int = 0
    scores: Counter[Score] = field(default_factory=Counter)
    pairs: Counter[Pairs] = field(default_factory=Counter)
    cards: list[Counter[Card]] = field(default_factory=list)
    """By position in the shoe."""

    @property
    def rounds(self) -> int:
        return self.scores.total()

    def add(self, other: "Sample") -> None:
        self.shoes += other.shoes
        self.scores.update(other.scores)
        self.pairs.update(other.pairs)
        self.cards = self.cards or [Counter() for _ in other.cards]
        for ours, theirs in zip(self.cards, other.cards, strict=True):
            ours.update(theirs)


Tally = Sample  # The released name.


def play(plan: ShoePlan, run_seed: str, batch: int, rounds: int) -> Sample:
    """Whole shoes, until there are at least this many rounds. The same arguments give the same cards."""
    shoes: list[list[Card]] = []
    scores: list[Score] = []
    pairs: list[Pairs] = []
    while len(scores) < rounds:
        seed = hashlib.sha256(f"{run_seed}:{batch}:{len(shoes)}".encode()).digest()
        cards = list(islice(shuffled(seed, "", plan.decks), MAX_CARDS if plan.reshuffle else None))
        shoes.append(cards)
        for coup in deal_down(plan, cards):
            scores.append(coup.score)
            pairs.append(coup.pairs)
    by_position = [Counter(cards) for cards in zip(*shoes, strict=True)]
    return Sample(len(shoes), Counter(scores), Counter(pairs), by_position)


def deal_down(plan: ShoePlan, cards: Sequence[Card]) -> Iterator[Coup]:
    position = 0 if plan.reshuffle else burn_size(cards[0])
    shoe, is_last = iter(cards[position:]), False
    while not is_last:
        is_last = plan.is_last_round(position)
        coup = deal(shoe)
        position += len(coup.player) + len(coup.banker)
        yield coup
