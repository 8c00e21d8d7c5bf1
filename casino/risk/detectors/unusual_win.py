"""A player who wins far more than the exact odds of their bets allow, in all or with one dealer.

Each round's result is weighed against its own exact distribution, so long odds, mixed bets and any staking system are
allowed for. Rounds count alike whatever their stakes. The player's larger bets are also weighed apart, because a cheat
who knows only some results bets more on those.
"""

from collections.abc import Sequence
from datetime import date
from itertools import accumulate
from math import log, sqrt
from typing import Any, NamedTuple

from accounts.core import money
from accounts.models import User
from casino.risk.detectors import plays, spread, surprise
from casino.risk.detectors.finding import Finding, decided_through, subject_of
from casino.risk.detectors.plays import Mark, Play
from casino.risk.evidence import Figure, chart, figure, series
from casino.risk.models import Kind, Thresholds

SPAN = 1000
"""The threshold is a chance for this many rounds."""
MOST_BETS = 4000
LARGER = 1.5
"""A round is among the larger if its deviation is this many times the player's recent average."""
OVERALL = "all"
_STRATEGIES = 2 * len(spread.TILTS)


class _Step(NamedTuple):
    play: Play
    spread: spread.Spread
    factors: list[float]
    is_larger: bool


class Luck:
    """Running sums of surprise, over all rounds and for each dealer. `state` is stored between runs."""

    def __init__(self, state: dict[str, Any], *, from_the_start: bool = True) -> None:
        self.state = state
        self.sums: dict[str, list[float]] = state.setdefault("sums", {})
        # A window that slides must not get a new head start each time.
        self._first = [surprise.HEAD_START * from_the_start] * _STRATEGIES

    def add(self, play: Play) -> _Step | None:
        exact = spread.of(play.rules, play.stakes)
        if exact is None:
            return None
        usual = self.state.get("usual", exact.deviation)
        self.state["usual"] = usual + (exact.deviation - usual) / 20
        factors = exact.factors(play.net)
        is_larger = exact.deviation >= LARGER * usual
        factors += factors if is_larger else [1.0] * len(factors)
        for record in _records(play):
            sums = zip(self.sums.get(record, self._first), factors, strict=True)
            self.sums[record] = [surprise.step(so_far, factor, SPAN) for so_far, factor in sums]
        return _Step(play, exact, factors, is_larger)

    def one_in(self, record: str) -> float:
        return sum(self.sums[record]) / _STRATEGIES


def _records(play: Play) -> tuple[str, ...]:
    return (OVERALL, str(play.dealer)) if play.dealer else (OVERALL,)


def screen(state: dict[str, Any], new: Sequence[Play], limits: Thresholds) -> bool:
    luck, is_worth_a_look = Luck(state), False
    for play in new:
        if luck.add(play) and max(map(luck.one_in, _records(play))) >= limits.unusual_win_one_in:
            is_worth_a_look = True
    return is_worth_a_look


def examine(
    player_id: int, mark: Mark, limits: Thresholds, since: date
) -> tuple[Finding | None, dict[str, Any]]:
    """Also gives the state as the bets now stand, which a void, a correction or a decision may have changed."""
    after = decided_through(Kind.UNUSUAL_WIN, subject_of(player_id))
    history = plays.of_player(player_id, after, mark, MOST_BETS)
    luck = Luck({}, from_the_start=history.is_whole)
    steps: dict[str, list[_Step]] = {}
    peaks: dict[str, tuple[float, int, list[float]]] = {}
    for play in history.plays:
        if not (step := luck.add(play)):
            continue
        for record in _records(play):
            steps.setdefault(record, []).append(step)
            one_in = luck.one_in(record)
            if play.day >= since and one_in >= limits.unusual_win_one_in:
                peaks[record] = max(
                    peaks.get(record, (0, 0, [])), (one_in, len(steps[record]), luck.sums[record])
                )
    # Where a dealer explains the win as well as anything does, name the dealer.
    for record in sorted(peaks, key=lambda each: -peaks[each][0] * (1 if each == OVERALL else 10)):
        one_in, length, sums = peaks[record]
        run = _best_run(steps[record][:length], sums.index(max(sums)))
        if sum(step.play.net for step in run) >= max(1, limits.unusual_win_amount):
            return _finding(run, one_in, None if record == OVERALL else int(record)), luck.state
    return None, luck.state


def _best_run(steps: list[_Step], strategy: int) -> list[_Step]:
    """The stretch, ending at the last step, that did most to raise the sum."""
    gains = list(accumulate(log(max(step.factors[strategy], 1e-300)) for step in reversed(steps)))
    return steps[-1 - gains.index(max(gains)) :]


def _larger_bets(larger: list[Play]) -> list[Figure]:
    """These alone can raise the alert, while the rounds as a whole look ordinary."""
    if not larger:
        return []
    return [
        figure(
            "Rounds won with a larger bet",
            f"{sum(play.net > 0 for play in larger):,} of {len(larger):,}",
            "text",
        ),
        figure("Won with the larger bets", sum(play.net for play in larger), "money"),
    ]


def _finding(run: list[_Step], one_in: float, dealer_id: int | None) -> Finding:
    player_id = run[0].play.player
    won = list(accumulate(step.play.net for step in run))
    expected = list(accumulate(step.spread.mean for step in run))
    deviations = [sqrt(variance) for variance in accumulate(step.spread.deviation**2 for step in run)]
    dealer = User.objects.get(pk=dealer_id).username if dealer_id else ""
    return Finding(
        Kind.UNUSUAL_WIN,
        subject_of(player_id),
        [player_id],
        f"Won {money.display(won[-1])} in {len(run):,} rounds{f' dealt by {dealer}' if dealer else ''}",
        [
            *([figure("Dealer", dealer, "text")] if dealer else []),
            figure("Rounds", len(run)),
            figure("Rounds won", sum(step.play.net > 0 for step in run)),
            figure("Staked", sum(sum(step.play.stakes.values()) for step in run), "money"),
            figure("Won", won[-1], "money"),
            *_larger_bets([step.play for step in run if step.is_larger]),
            figure("Expected win", round(expected[-1]), "money"),
            figure("Standard deviation", round(deviations[-1]), "money"),
            figure("Deviations above the expected", (won[-1] - expected[-1]) / deviations[-1], "number"),
            figure(f"Chance by luck in {SPAN:,} rounds, at most", one_in, "one_in"),
            *plays.where_and_when([step.play for step in run]),
        ],
        chart(
            "Running win against the exact odds",
            "Round",
            [step.play.round for step in run],
            series("Won", "line", won),
            series("Expected", "line", map(round, expected)),
            series(
                "Three deviations above",
                "limit",
                (round(mean + 3 * deviation) for mean, deviation in zip(expected, deviations, strict=True)),
            ),
        ),
        rounds=[step.play.round for step in run],
        dealer_id=dealer_id,
    )
