"""Side-bet stakes that rise when the cards left in the shoe favour the player.

Shoes turn favourable late and stay so for several rounds, and honest players also bet late and in streaks. So each
shoe counts once, and a raise is weighed by how seldom any shoe is favourable at that depth. Results play no part.
"""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from statistics import fmean
from typing import Any, NamedTuple

from baccarat.engine.spots import SPOTS
from baccarat.models.tables import rule_set
from casino.risk.detectors import plays, shoe_edges, surprise
from casino.risk.detectors.finding import Finding, decided_through, subject_of
from casino.risk.detectors.plays import Mark, Play
from casino.risk.evidence import chart, figure, series
from casino.risk.models import Kind, Thresholds

SPAN = 100
"""The threshold is a chance for this many shoes."""
MOST_BETS = 12_000
RAISED = 2
"""A raise is at least this many times the player's average on that spot, over rounds with no such bet too."""
RAISES_IN_A_SHOE = 4
KEPT_AFTER_A_MISS = 0.2
HOPELESS = 1e-3


class _Raise(NamedTuple):
    play: Play
    stake: int
    usual: int


class _Weighed(NamedTuple):
    bet: _Raise
    edge: float
    chance: float
    """Of so good an edge at this depth. It is worked out only for a favourable one."""


class Habit:
    """A player's side bets in shoes that are dealt down. `state` is stored between runs."""

    def __init__(self, state: dict[str, Any]) -> None:
        self.state = state
        self._staked: dict[str, int] = state.setdefault("staked", {})
        self._shoes: dict[str, dict[str, int]] = state.setdefault("shoes", {})

    def add(self, play: Play) -> dict[str, _Raise]:
        """By spot, those of the round's bets that are among the first raises in their shoe."""
        terms = rule_set(play.rules).terms
        sides = {spot: stake for spot, stake in play.stakes.items() if spot not in ("banker", "player")}
        if terms.plan.reshuffle or not (sides or terms.side_bets_open(play.number)):
            return {}
        here = self._shoes.get(str(play.table))
        if not here or here["shoe"] != play.shoe:
            here = self._shoes[str(play.table)] = {"shoe": play.shoe, "number": 0}
        # Rounds that were sat out count, since a counter may only watch until the shoe is good.
        rounds = self.state["rounds"] = self.state.get("rounds", 0) + max(1, play.number - here["number"])
        here["number"] = play.number
        raises = {}
        for spot, stake in sides.items():
            staked = self._staked[spot] = self._staked.get(spot, 0) + stake
            if stake * rounds >= RAISED * staked and here.get(spot, 0) < RAISES_IN_A_SHOE:
                here[spot] = here.get(spot, 0) + 1
                raises[spot] = _Raise(play, stake, staked // rounds)
        return raises


def screen(state: dict[str, Any], new: Sequence[Play], limits: Thresholds) -> bool:
    habit = Habit(state)
    raises = [(play, spot) for play in new for spot in habit.add(play)]
    return any(shoe_edges.before(play, spot).for_player > 0 for play, spot in raises)


def examine(
    player_id: int, mark: Mark, limits: Thresholds, since: date
) -> tuple[Finding | None, dict[str, Any]]:
    after = decided_through(Kind.ADVANTAGE_PLAY, subject_of(player_id))
    history, habit = plays.of_player(player_id, 0, mark, MOST_BETS), Habit({})
    raises: dict[str, dict[int, list[_Raise]]] = defaultdict(lambda: defaultdict(list))
    for play in history.plays:
        for spot, bet in habit.add(play).items():
            if play.round > after:
                raises[spot][play.shoe].append(bet)
    unfinished = {here["shoe"] for here in habit.state["shoes"].values()}
    best: tuple[float, str, list[_Weighed]] = (0, "", [])
    for spot, shoes in raises.items():
        one_in, weighed = _weigh(spot, list(shoes.values()), unfinished, history.is_whole)
        # Each spot that was tried is another chance of a coincidence.
        if one_in / len(raises) > best[0] and weighed and weighed[-1].bet.play.day >= since:
            best = one_in / len(raises), spot, weighed
    return _finding(*best) if best[0] >= limits.advantage_one_in else None, habit.state


def _weigh(
    spot: str, shoes: list[list[_Raise]], unfinished: set[int], is_whole: bool
) -> tuple[float, list[_Weighed]]:
    """The surprise now, and the raises that did most for it.

    Exact edges are slow, so this works back from the latest shoe and stops once older ones can hardly matter.
    """
    one_in, product, most = 0.0, 1.0, 1.0
    weighed: list[_Weighed] = []
    telling: list[_Weighed] = []
    for raises in reversed(shoes):
        found = [_weigh_one(spot, bet) for bet in raises]
        # Raises yet to come count as misses, so that looking half-way through a shoe adds no chances.
        tries = RAISES_IN_A_SHOE if raises[0].play.shoe in unfinished else len(raises)
        hits = sum(1 / each.chance for each in found if each.edge > 0) / tries
        product = min(product * (KEPT_AFTER_A_MISS + (1 - KEPT_AFTER_A_MISS) * hits), surprise.CEILING)
        one_in += product * surprise.HEAD_START / SPAN
        weighed = found + weighed
        if product > most:
            most, telling = product, weighed
        if product < most * HOPELESS:
            return one_in, telling
    return one_in + product * surprise.HEAD_START * is_whole, telling


def _weigh_one(spot: str, bet: _Raise) -> _Weighed:
    edge = shoe_edges.before(bet.play, spot)
    chance = shoe_edges.chance_of_favour(bet.play.rules, spot, edge.cards_seen) if edge.for_player > 0 else 1
    return _Weighed(bet, edge.for_player, chance)


def _finding(one_in: float, spot: str, weighed: list[_Weighed]) -> Finding:
    name, last = str(SPOTS[spot].name), weighed[-1].bet
    good = [each for each in weighed if each.edge > 0]
    shoes = len({each.bet.play.shoe for each in weighed})
    fresh = float(rule_set(last.play.rules).terms.rtp[spot] - 1)
    return Finding(
        Kind.ADVANTAGE_PLAY,
        subject_of(last.play.player),
        [last.play.player],
        f"{len(good)} of {len(weighed)} raises on {name}, in {shoes} shoes, came when the shoe favoured the player",
        [
            figure("Bet", name, "text"),
            figure("Shoes", shoes),
            figure("Raises examined", len(weighed)),
            figure("With the edge on the player's side", len(good)),
            figure(
                "Shoes that are favourable by then, at most",
                100 * fmean(each.chance for each in good),
                "percent",
            ),
            figure("Average raise", round(fmean(each.bet.stake for each in weighed)), "money"),
            figure("Average stake on it, over all rounds", last.usual, "money"),
            figure("Player's average edge at a raise", 100 * fmean(each.edge for each in weighed), "percent"),
            figure("Player's edge in a fresh shoe", 100 * fresh, "percent"),
            figure(
                "Expected win from these raises",
                round(sum(each.bet.stake * each.edge for each in weighed)),
                "money",
            ),
            figure(f"Chance by luck in {SPAN} shoes, at most", one_in, "one_in"),
            *plays.where_and_when([each.bet.play for each in weighed]),
        ],
        chart(
            f"The player's exact edge at each raise on {name}",
            "Round",
            [each.bet.play.round for each in weighed],
            series("Edge at the raise", "bar", (round(100 * each.edge, 2) for each in weighed)),
            series("In a fresh shoe", "limit", [round(100 * fresh, 2)] * len(weighed)),
            unit="percent",
        ),
        rounds=sorted(each.bet.play.round for each in weighed),
    )
