"""Two accounts that keep taking opposite sides for like stakes.

Strangers do that too: one always backs Banker and one Player, or one follows the road and one bets against it. So a
long run is not enough, and there must also be a sign that the two act together.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date
from itertools import accumulate, groupby, islice, pairwise
from math import log2
from statistics import median
from typing import Any, NamedTuple

from django.db.models import Count

from accounts.core import money
from accounts.models import User
from baccarat.models import Bet
from casino.risk.detectors import plays
from casino.risk.detectors.finding import Finding, decided_through, subject_of
from casino.risk.detectors.plays import Mark, Play
from casino.risk.evidence import chart, figure, series
from casino.risk.models import Kind, Thresholds

MOST_BETS = 600
FEW = 3
MOST_RIVALS = 8
"""With more accounts on the other side for a like stake, one of them is bound to have arrived at the same time."""
MANY_VISITS = 3
WHIM_ROUNDS = 2
"""Strangers who pick sides on a whim mirror each other now and then, but half as often with each further round."""
SHORTEST_TRAIL, LONGEST_TRAIL = 4, 16
# What a round adds to the length of a run.
OPPOSITE, ONE_SAT_OUT, NOT_OPPOSITE = 1, -1, -3

Trail = list[list[int]]
"""A player's latest rounds at one table, each with the player's lean."""


class Meeting(NamedTuple):
    """The latest round in which two accounts had been opposite several times running."""

    round: int
    at_table: int
    rivals: int
    """How many accounts took the other side for a like stake."""


class _Round(NamedTuple):
    first: Play | None
    second: Play | None


_Step = tuple[_Round, _Round]


def screen(
    states: Mapping[int, dict[str, Any]], new: Sequence[Play], limits: Thresholds
) -> dict[tuple[int, int], Meeting]:
    """Accounts are matched by looking up the mirror image of their trail, so a crowd is never compared in pairs."""
    meetings = {}
    for round_id, group in groupby(
        (play for play in new if play.lean and not play.is_private), lambda p: p.round
    ):
        trails: dict[int, Trail] = {}
        for play in group:
            trail = trails[play.player] = states[play.player].setdefault(str(play.table), [])
            trail[:] = [*trail[1 - LONGEST_TRAIL :], [round_id, play.lean]]
        leans = sorted(trail[-1][1] for trail in trails.values())
        for pair in _mirrored(trails, limits):
            last_leans = (trails[player][-1][1] for player in pair)
            rivals = max(len(_facing(leans, lean, limits)) for lean in last_leans)
            meetings[pair] = Meeting(round_id, len(trails), max(1, rivals))
    return meetings


def _mirrored(trails: dict[int, Trail], limits: Thresholds) -> Iterator[tuple[int, int]]:
    # The larger the crowd, the longer a trail must be to single anyone out.
    length = min(LONGEST_TRAIL, max(SHORTEST_TRAIL, 2 * len(trails).bit_length() - 4))
    shapes: dict[tuple[tuple[int, bool], ...], list[tuple[int, int]]] = defaultdict(list)
    for player, trail in trails.items():
        if len(trail) >= length:
            turn = trail[-1][1] > 0  # Mirror images get the same shape.
            shapes[tuple((at, (lean > 0) == turn) for at, lean in trail[-length:])].append(
                (trail[-1][1], player)
            )
    for alike in shapes.values():
        alike.sort()
        leans = [lean for lean, _ in alike]
        for lean, player in alike[bisect_left(leans, 0) :]:
            others = (alike[place][1] for place in _facing(leans, lean, limits))
            mirrors = (
                other
                for other in others
                if all(
                    _are_opposite(mine, theirs, limits)
                    for (_, mine), (_, theirs) in zip(
                        trails[player][-length:], trails[other][-length:], strict=True
                    )
                )
            )
            if len(found := list(islice(mirrors, MOST_RIVALS + 1))) <= MOST_RIVALS:
                yield from ((min(player, other), max(player, other)) for other in found)


def _facing(leans: list[int], lean: int, limits: Thresholds) -> range:
    """The places, among sorted leans, of those on the other side for a like stake."""
    share = limits.opposite_stake_percent
    low, high = sorted((-lean * share / 100, -lean * 100 / share))
    return range(bisect_left(leans, low), bisect_right(leans, high))


def _are_alike(one: int, other: int, limits: Thresholds) -> bool:
    return min(abs(one), abs(other)) * 100 >= max(abs(one), abs(other)) * limits.opposite_stake_percent


def _are_opposite(one: int, other: int, limits: Thresholds) -> bool:
    return one * other < 0 and _are_alike(one, other, limits)


def examine(pair: tuple[int, int], meeting: Meeting, limits: Thresholds, since: date) -> Finding | None:
    after = decided_through(Kind.OPPOSITE_BETTING, subject_of(*pair))
    records = [
        [play for play in plays.of_player(player, after, Mark(meeting.round), MOST_BETS).plays if play.lean]
        for player in pair
    ]
    length, run = _latest_run(records[0], records[1], limits)
    opposite = [
        (one, other) for one, other in run if one and other and _are_opposite(one.lean, other.lean, limits)
    ]
    if length < limits.opposite_rounds or opposite[-1][0].day < since:
        return None
    began = [_began(*each, limits) for each in zip(opposite[0], records, strict=True)]
    began_together = all(began) and meeting.rivals <= MOST_RIVALS
    # Of many rivals one will make a run by chance, but seldom the very one who began at the same time.
    beyond_chance = length - (0 if began_together else 2 * log2(meeting.rivals))
    if beyond_chance < limits.opposite_rounds:
        return None
    # Both were playing already, so their run began with a change and not with an arrival.
    turned = all(any(_came_before(play, opposite[0][0]) for play in record) for record in records)
    is_large = (
        median(max(abs(one.lean), abs(other.lean)) for one, other in opposite) >= limits.opposite_amount
    )
    is_long = beyond_chance >= 2 * limits.opposite_rounds
    signs = []
    # Friends begin together, and strangers meet at a quiet table, so neither counts with nothing else beside it.
    is_marked = turned or (
        (is_large or is_long or all(began)) and not _is_latecomer(opposite, records, limits)
    )
    if is_marked and _usual_company(opposite) <= FEW:
        signs.append("they had the table almost to themselves")
    steps = list(pairwise(run))
    is_past_whim = began_together or beyond_chance >= limits.opposite_rounds + WHIM_ROUNDS
    if (is_past_whim and _turns(filter(_is_unbroken, steps)) >= 2) or (is_long and _turns(steps) >= 4):
        signs.append("they changed sides together")
    if began_together and (is_large or signs):
        signs.append("they began together")
    if _unprompted(steps, lambda was, now: abs(now) > abs(was) and not _are_alike(was, now, limits)) >= 2:
        signs.append("they raised their stakes together")
    # A couple with small stakes may back one side each at every visit.
    if is_large and (visits := _visits(opposite)) >= MANY_VISITS:
        signs.append(f"they met on {visits} visits")
    cancelled = sum(min(abs(one.lean), abs(other.lean)) for one, other in opposite)
    return _finding(pair, run, opposite, cancelled, signs, meeting) if signs else None


def _latest_run(first: list[Play], second: list[Play], limits: Thresholds) -> tuple[int, list[_Round]]:
    """The stretch up to now that speaks most against them, at the tables where they have met, and its net length."""
    ones, others = ({play.round: play for play in record} for record in (first, second))
    tables = {ones[at].table for at in ones.keys() & others.keys()}
    rounds = sorted({play.round for play in first + second if play.table in tables}, reverse=True)
    latest_first = [_Round(ones.get(at), others.get(at)) for at in rounds]

    def worth(one: Play | None, other: Play | None) -> int:
        if not (one and other):
            return ONE_SAT_OUT
        return OPPOSITE if _are_opposite(one.lean, other.lean, limits) else NOT_OPPOSITE

    lengths = [0, *accumulate(worth(*each) for each in latest_first)]
    return max(lengths), latest_first[: lengths.index(max(lengths))][::-1]


def _usual_company(opposite: list[tuple[Play, Play]]) -> float:
    """Over the whole run, because any table may empty for a moment."""
    rounds = [one.round for one, _ in opposite]
    bets = Bet.objects.filter(round__in=rounds[:: 1 + len(rounds) // 20], voided_day=None, is_test=False)
    return median(
        bets.values("round")
        .annotate(accounts=Count("player", distinct=True))
        .values_list("accounts", flat=True)
        or [0]
    )


def _visits(opposite: list[tuple[Play, Play]]) -> int:
    """A new visit is a new session for both."""
    return min(len({play.session for play in side}) for side in zip(*opposite, strict=True))


def _came_before(play: Play, first: Play) -> bool:
    return play.shoe == first.shoe and play.number == first.number - 1


def _began(play: Play, record: list[Play], limits: Thresholds) -> bool:
    """Whether the player had only just sat down, or had just changed their stake."""
    before = _earlier_in_session(play, record)
    return len(before) <= 1 or not any(_are_alike(each.lean, play.lean, limits) for each in before[-10:])


def _is_latecomer(opposite: list[tuple[Play, Play]], records: list[list[Play]], limits: Thresholds) -> bool:
    """Whether one joined after the other had long been staking as much alone, which is the risk that a pair avoids."""
    fewer, more = sorted(
        sum(_are_alike(each.lean, play.lean, limits) for each in _earlier_in_session(play, record))
        for play, record in zip(opposite[0], records, strict=True)
    )
    return fewer <= 1 and more >= max(limits.opposite_rounds, len(opposite) / 2)


def _earlier_in_session(play: Play, record: list[Play]) -> list[Play]:
    return [each for each in record if each.session == play.session and each.round < play.round]


def _is_unbroken(step: _Step) -> bool:
    """After a round that both missed, the road can explain a change that their own last result does not."""
    was, now = step[0].first, step[1].first
    return bool(was and now and _came_before(was, now))


def _turns(steps: Iterable[_Step]) -> int:
    return _unprompted(steps, lambda was, now: was * now < 0)


def _unprompted(steps: Iterable[_Step], is_change: Callable[[int, int], bool]) -> int:
    """How often both made a change that the last result does not explain.

    Two systems can move in step, but only after one kind of result. So this is the smaller of the counts after the
    first account won, and after it lost.
    """
    after = {True: 0, False: 0}
    for (one, other), (next_one, next_other) in steps:
        if (
            not (one and other and next_one and next_other)
            or one.winner == "tie"
            or one.shoe != next_one.shoe
        ):
            continue
        if is_change(one.lean, next_one.lean) and is_change(other.lean, next_other.lean):
            after[(one.lean > 0) == (one.winner == "banker")] += 1
    return min(after.values())


def _finding(
    pair: tuple[int, int],
    run: list[_Round],
    opposite: list[tuple[Play, Play]],
    cancelled: int,
    signs: list[str],
    meeting: Meeting,
) -> Finding:
    names = list(User.objects.filter(pk__in=pair).order_by("pk").values_list("username", flat=True))
    sides = list(zip(*run, strict=True))
    return Finding(
        Kind.OPPOSITE_BETTING,
        subject_of(*pair),
        pair,
        f"Opposite sides for like stakes in {len(opposite)} of {len(run)} rounds, "
        f"with {money.display(cancelled)} cancelled out",
        [
            figure("Rounds that either played", len(run)),
            figure("Opposite, for like stakes", len(opposite)),
            figure("Stakes that cancelled out, each", cancelled, "money"),
            *(
                figure(f"Won by {name}", sum(play.net for play in side if play), "money")
                for name, side in zip(names, sides, strict=True)
            ),
            figure("Signs of acting together", "; ".join(signs).capitalize(), "text"),
            figure("Accounts in the last round", meeting.at_table),
            *plays.where_and_when([one for one, _ in opposite]),
        ],
        chart(
            "Stakes: Banker above the line, Player below",
            "Round",
            [next(play.round for play in each if play) for each in run],
            *(
                series(name, "bar", (play.lean if play else None for play in side))
                for name, side in zip(names, sides, strict=True)
            ),
        ),
        rounds=[one.round for one, _ in opposite],
    )
