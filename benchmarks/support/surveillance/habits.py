"""How honest players bet. Stakes come from a few common chips, so strangers often stake alike."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from baccarat.engine.cards import Card
from baccarat.engine.coup import Coup
from baccarat.engine.spots import SPOTS
from baccarat.terms import Terms

SIDES = ("banker", "player")
SIDE_BETS = [spot for spot in SPOTS if spot not in SIDES]
Stakes = dict[str, int]


@dataclass
class View:
    """A round as a player meets it. Only a cheat looks at `coming`."""

    terms: Terms
    dealer: int | None
    number: int = 1
    road: list[str] = field(default_factory=list)
    seen: list[Card] = field(default_factory=list)
    coming: Coup | None = None
    tick: int = 0


@dataclass
class Seat:
    """One player during one visit."""

    chance: random.Random
    view: View
    unit: int
    last_net: int = 0


Strategy = Callable[[Seat], Iterator[Stakes]]
"""It gives the stakes for each round in turn, in whole units of the currency."""


def other(side: str) -> str:
    return SIDES[1 - SIDES.index(side)]


def _by_road(back: int, *, against: bool = False) -> Callable[[Seat], str]:
    def side(seat: Seat) -> str:
        shown = seat.view.road[-back] if len(seat.view.road) >= back else "banker"
        return other(shown) if against else shown

    return side


PICKS: dict[str, Callable[[Seat], str]] = {
    "banker": lambda seat: "banker",
    "player": lambda seat: "player",
    "whim": lambda seat: seat.chance.choice(SIDES),
    "follow": _by_road(1),
    "oppose": _by_road(1, against=True),
    "second last": _by_road(2),
}


def flat(pick: str) -> Strategy:
    def stakes(seat: Seat) -> Iterator[Stakes]:
        while True:
            yield {PICKS[pick](seat): seat.unit}

    return stakes


def doubling(pick: str, *, after_wins: bool) -> Strategy:
    """The martingale, or after wins the paroli."""

    def stakes(seat: Seat) -> Iterator[Stakes]:
        level = 0
        while True:
            yield {PICKS[pick](seat): seat.unit << level}
            if seat.last_net:
                level = (level + 1) % (3 if after_wins else 6) if (seat.last_net > 0) == after_wins else 0

    return stakes


def hunches(pick: str) -> Strategy:
    def stakes(seat: Seat) -> Iterator[Stakes]:
        while True:
            tie = {"tie": max(1, seat.unit // 5)} if seat.chance.random() < 0.1 else {}
            yield {PICKS[pick](seat): seat.unit * seat.chance.choice((1, 1, 1, 2, 2, 4, 10))} | tie

    return stakes


def side_bets(pick: str, spots: list[str], mood: str) -> Strategy:
    """Betting late, in streaks, or when a bet seems due, all look somewhat like counting."""

    def stakes(seat: Seat) -> Iterator[Stakes]:
        is_hot, losses = False, 0
        while True:
            is_hot ^= seat.chance.random() < (0.15 if is_hot else 0.05)
            losses = 0 if seat.last_net > seat.unit else losses + 1
            chips = {
                "always": 1,
                "late": 5 * (seat.view.number > 38),
                "streaks": 10 if is_hot else 1,
                "due": min(losses // 4, 8),
            }[mood]
            yield {PICKS[pick](seat): seat.unit} | dict.fromkeys(spots, chips * max(1, seat.unit // 5))

    return stakes


def _any_pick(chance: random.Random) -> str:
    return chance.choices(list(PICKS), (30, 12, 25, 20, 8, 5))[0]


def _any_system(chance: random.Random) -> Strategy:
    return chance.choice((flat, flat, hunches))(_any_pick(chance))


HABITS: dict[str, tuple[int, Callable[[random.Random], Strategy]]] = {
    "flat": (20, lambda chance: flat(chance.choices(("banker", "player", "whim"), (5, 2, 3))[0])),
    "martingale": (10, lambda chance: doubling(_any_pick(chance), after_wins=False)),
    "paroli": (6, lambda chance: doubling(_any_pick(chance), after_wins=True)),
    "road follower": (16, lambda chance: flat(chance.choice(("follow", "follow", "second last")))),
    "contrarian": (8, lambda chance: flat("oppose")),
    "hunches": (12, lambda chance: hunches(_any_pick(chance))),
    "side bets": (
        16,
        lambda chance: side_bets(
            _any_pick(chance),
            chance.sample(SIDE_BETS, chance.randint(1, 3)),
            chance.choice(("always", "late", "streaks", "due")),
        ),
    ),
    "high roller": (4, _any_system),
    "couple": (8, _any_system),
}
"""Each with its share of the honest players, in percent."""
