"""Recorded play dealt again, with the same bets on every round. No database and no wallet."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import NamedTuple, TypeVar

from accounts.core import money
from baccarat.engine.coup import UNKNOWN_FACTS, Coup, OutOfCardsError, Pairs, Score, Winner, deal
from baccarat.engine.payouts import Payout, settle
from baccarat.engine.roads import Scoreboard
from baccarat.engine.rules import Rules
from baccarat.engine.spots import SPOTS, PairSpot
from baccarat.recordings.recording import Recording

T = TypeVar("T")


class Total(NamedTuple):
    staked: int
    returned: int
    commission: int

    @property
    def net(self) -> int:
        return self.returned - self.staked


class Bets:
    """The stakes on every round. Few results are possible, so each is settled only once."""

    def __init__(self, rules: Rules, stakes: Mapping[str, int]) -> None:
        self.rules = rules
        self.stakes = stakes
        self._by_spot: dict[tuple[str, Score | Pairs], Payout] = {}
        self._by_round: dict[tuple[Score, Pairs], tuple[Payout, ...]] = {}

    def payouts(self, coup: Coup) -> tuple[Payout, ...]:
        """In the order of the stakes."""
        key = coup.score, coup.pairs
        if key not in self._by_round:
            self._by_round[key] = tuple(self._payout(spot, coup) for spot in self.stakes)
        return self._by_round[key]

    def _payout(self, spot: str, coup: Coup) -> Payout:
        key = spot, coup.pairs if isinstance(SPOTS[spot], PairSpot) else coup.score
        if key not in self._by_spot:
            self._by_spot[key] = settle(self.rules, spot, self.stakes[spot], coup)
        return self._by_spot[key]


class Replay:
    def __init__(self, recording: Recording, bets: Bets) -> None:
        self.recording, self.bets = recording, bets
        self.coups: list[Coup] = []
        shoe = iter(recording.cards)
        with suppress(OutOfCardsError):
            while True:
                self.coups.append(deal(shoe))
        self.left_over = recording.cards[sum(len(coup.player) + len(coup.banker) for coup in self.coups) :]
        self.scoreboard = Scoreboard(self.coups)
        for winner in recording.outcomes:
            self.scoreboard.add_outcome(winner)
        self.paid: dict[str, Counter[Payout]] = {spot: Counter() for spot in bets.stakes}
        for payouts, times in Counter(map(bets.payouts, self.coups)).items():
            for counts, payout in zip(self.paid.values(), payouts, strict=True):
                counts[payout] += times

    def total(self, *spots: str) -> Total:
        """These bets, over all rounds."""
        paid = [each for spot in spots for each in self.paid[spot].items()]
        return Total(
            staked=len(self.coups) * sum(self.bets.stakes[spot] for spot in spots),
            returned=sum(payout.returned * times for payout, times in paid),
            commission=sum(payout.commission * times for payout, times in paid),
        )

    def as_json(self) -> Iterator[str]:
        """One object, a piece at a time: the rounds of a long file with many bets would fill the memory."""
        total = self.total(*self.bets.stakes)
        yield '{"rounds": ['
        yield from _separated(self._rounds_json())
        yield '], "roads": {'
        for name, marks in self.scoreboard.marks_json().items():
            yield f'"{name}": ['
            yield from _separated(json.dumps(batch)[1:-1] for batch in _batches(marks))
            yield "], "
        yield f'"next": {json.dumps(self.scoreboard.next_json())}}}, '
        rest = {
            "tallies": self.scoreboard.tallies_json(),
            "totals": {name: money.to_text(getattr(total, name)) for name in (*Total._fields, "net")},
            "left_over": self.left_over,
            **{name: value for name in ("sheet", "shoe") if (value := getattr(self.recording, name))},
        }
        yield json.dumps(rest)[1:]

    def _rounds_json(self) -> Iterator[str]:
        bet_json = cache(self._bet_json)
        for coup in self.coups:
            bets = ", ".join(map(bet_json, self.bets.stakes, self.bets.payouts(coup)))
            yield f'{json.dumps(coup.facts())[:-1]}, "bets": [{bets}]}}'
        yield from map(_outcome_json, self.recording.outcomes)

    def _bet_json(self, spot: str, payout: Payout) -> str:
        bet = {
            "spot": spot,
            "stake": money.to_text(self.bets.stakes[spot]),
            "result": payout.result.value,
            "returned": money.to_text(payout.returned),
            "commission": money.to_text(payout.commission),
        }
        return json.dumps(bet)


@cache
def _outcome_json(winner: Winner) -> str:
    unknown = {name: None for name in UNKNOWN_FACTS if name != "winner"}
    return json.dumps({**unknown, "winner": winner.value, "bets": []})


def _batches(items: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(islice(rest, 1000)):
        yield batch


def _separated(items: Iterable[str]) -> Iterator[str]:
    for place, item in enumerate(items):
        yield f", {item}" if place else item
