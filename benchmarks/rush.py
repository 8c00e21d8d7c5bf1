"""1,000 players who bet over a shared round's last five seconds, and 300 over its last second.

Every player has the table's live stream open, and sends one slip of two bets, by the API or as the page does. The
slips are spread evenly, the last one 50 ms before the deadline. Half back Banker and half Player, and the table has a
differential. A slip counts as sent when it is written to its socket, and that is compared with the deadline by the
database's clock. Twenty more players send theirs just too late.

The first card is on time if it is turned after the usual pause from the deadline itself, with no grace. It is timed at
the viewer who sees it last. Bystanders bet at a private table ten times a second, from the first slip until every
player has the result.

`rush:300,page` measures one case, and `rush:release` only the release, which is there for comparison.
"""

import asyncio
import time
import uuid
from collections.abc import Iterator
from contextlib import closing
from itertools import count, cycle
from typing import NamedTuple

import uvloop

from baccarat.play.reveal import DEALING_TIME
from benchmarks.support import cases, people, release, requests, shared_table
from benchmarks.support.casino import running_casino
from benchmarks.support.figures import Figure, at_most, none_of, percentile, under
from benchmarks.support.load import PATIENCE_SECONDS
from benchmarks.support.people import Headers
from benchmarks.support.shared_table import Bettor, SharedTable, sleep_until
from benchmarks.support.visitor import Answer, Visitor
from casino import books
from tests.support.stack import Stack


class Case(NamedTuple):
    players: int
    seconds: int
    route: str


CASES = {
    "1000 api": Case(1000, 5, "api"),
    "1000 page": Case(1000, 5, "page"),
    "300 api": Case(300, 1, "api"),
    "300 page": Case(300, 1, "page"),
}
RELEASE_CASE = CASES["300 api"]
LAST_MARGIN_SECONDS = 0.05
LATE_BY_SECONDS = [0.005 * 1.35**number for number in range(20)]
"""From 5 ms to 1.5 s, so that some arrive while the round is kept open, and some after it has closed."""
BYSTANDERS, BYSTANDER_GAP_SECONDS = 10, 0.1
WARM_UP_PLAYERS = 40
FUNDS = "10000"


class Crowd(NamedTuple):
    tokens: list[Headers]
    logins: list[Headers]
    """The first few of these players are the bystanders."""

    @staticmethod
    def size_for(case: Case) -> int:
        return BYSTANDERS + case.players + len(LATE_BY_SECONDS)


def measure(*words: str) -> Iterator[Figure]:
    names = cases.chosen([*CASES, "release"], words)
    if ours := [CASES[name] for name in names if name in CASES]:
        with running_casino() as casino:
            people.new_table("private")
            people.new_table(shared_table.SLUG, **shared_table.SETTINGS)
            players = people.players(Crowd.size_for(max(ours)), funds=FUNDS)
            crowd = Crowd(people.tokens(players), people.logins(players))
            uvloop.run(_warm_up(casino, crowd, ours[-1].route))
            for case in ours:
                yield from uvloop.run(_rush(casino, crowd, case))
            yield none_of("Differences in the books", len(books.reconcile()))
    if "release" in names:
        print("  The release, for comparison", flush=True)
        with release.running() as old:
            old.new_table("private")
            old.new_table(shared_table.SLUG, **shared_table.SETTINGS)
            crowd = Crowd(*old.players(Crowd.size_for(RELEASE_CASE), funds=FUNDS))
            uvloop.run(_warm_up(old, crowd, RELEASE_CASE.route))
            for figure in uvloop.run(_rush(old, crowd, RELEASE_CASE)):
                yield Figure(figure.what, figure.measured)


async def _warm_up(casino: Stack, crowd: Crowd, route: str) -> None:
    tokens, logins = (each[:WARM_UP_PLAYERS] for each in crowd)
    async with shared_table.seated(casino, route, tokens, logins) as table:
        round_id = await table.open_round()
        await asyncio.gather(
            *(bettor.bet(round_id) for bettor in table.bettors),
            *(_bet_privately(casino.port, token) for token in tokens),
        )
        await table.hurry(round_id)


async def _rush(casino: Stack, crowd: Crowd, case: Case) -> list[Figure]:
    tokens, logins = (each[BYSTANDERS : Crowd.size_for(case)] for each in crowd)
    async with shared_table.seated(casino, case.route, tokens, logins) as table:
        round_id = await table.open_round()
        deadline = table.close_in(round_id, case.seconds + 0.5)
        start, gap = deadline - case.seconds, (case.seconds - LAST_MARGIN_SECONDS) / (case.players - 1)
        instants = [start + number * gap for number in range(case.players)]
        instants += [deadline + seconds for seconds in LATE_BY_SECONDS]

        async def bet(bettor: Bettor, instant: float) -> Answer:
            await sleep_until(instant)
            return await bettor.bet(round_id)

        async def play() -> list[Answer]:
            answers = await asyncio.gather(*map(bet, table.bettors, instants))
            await table.await_result(round_id)
            return answers

        used_before = time.process_time()
        async with asyncio.timeout(2 * PATIENCE_SECONDS):
            playing = asyncio.create_task(play())
            private = await _stand_by(casino.port, crowd.tokens[:BYSTANDERS], start, playing)
        answers, used = playing.result(), time.process_time() - used_before
        return [
            *_slips(case, answers[: case.players], answers[case.players :], deadline),
            *_round(table, round_id, answers, deadline),
            under(f"  a bystander's {len(private)} private bets, p99", _p99(private), 1000, "ms"),
            none_of("  a bystander's bets refused or failed", _failed(private)),
            *_pages(table.bettors),
            Figure("  the clients' use of one core", f"{100 * used / (time.time() - start):,.0f} %"),
        ]


async def _stand_by(port: int, tokens: list[Headers], start: float, playing: asyncio.Task) -> list[Answer]:
    """A slow answer does not delay the next bet, which would hide how long the casino was slow for."""
    bets = []
    for token, instant in zip(cycle(tokens), count(start, BYSTANDER_GAP_SECONDS)):
        await sleep_until(instant)
        if playing.done():
            break
        bets.append(asyncio.create_task(_bet_privately(port, token)))
    return await asyncio.gather(*bets)


async def _bet_privately(port: int, token: Headers) -> Answer:
    headers = {"Content-Type": "application/json", "Idempotency-Key": uuid.uuid4().hex}
    with closing(Visitor(port, token)) as visitor:
        return await visitor.send("POST", "/api/v1/tables/private/play/", requests.SLIP, **headers)


def _slips(case: Case, meant_in_time: list[Answer], late: list[Answer], deadline: float) -> Iterator[Figure]:
    in_time = [answer for answer in meant_in_time if answer.left < deadline]
    refused = [answer for answer in in_time if answer.status != 200]
    accepted = sum(answer.status == 200 for answer in meant_in_time)
    yield Figure(f"{case.players:,} over {case.seconds} s by {case.route}, accepted", f"{accepted:,}")
    yield none_of("  sent in time, but refused or failed", len(refused))
    if refused:
        closed = sum(b"betting_closed" in answer.body for answer in refused)
        yield Figure("    of which as betting_closed", f"{closed:,}")
        yield Figure("    the earliest one's margin", f"{(deadline - min(_left(refused))) * 1000:,.1f} ms")
    yield none_of("  not sent until after the deadline", len(meant_in_time) - len(in_time))
    yield Figure("  the last slip's margin", f"{(deadline - max(_left(in_time))) * 1000:,.1f} ms")
    yield Figure("  sent again after 503 or busy", f"{sum(answer.repeats > 0 for answer in in_time):,}")
    times_ms = [answer.ms for answer in in_time]
    yield Figure("  answers, median and slowest", f"{percentile(times_ms, 50):,.0f}, {max(times_ms):,.0f} ms")
    first_ms = (min(_left(late)) - deadline) * 1000
    not_refused = sum(b"betting_closed" not in answer.body for answer in late)
    yield none_of(f"  of {len(late)} sent {first_ms:,.0f} ms or more late, not refused", not_refused)


def _round(table: SharedTable, round_id: int, answers: list[Answer], deadline: float) -> Iterator[Figure]:
    seen = max(bettor.first_cards[round_id] for bettor in table.bettors)
    yield at_most("  the first card, late by", seen - deadline - DEALING_TIME.total_seconds(), 3, "s")
    staked = table.staked(round_id)
    at_close = [bettor.staked_at_close.get(round_id) for bettor in table.bettors]
    shown = [stakes for stakes in at_close if stakes is not None]
    yield none_of(
        "  staked after a viewer heard it close", max((staked - stakes).total() for stakes in shown)
    )
    acknowledged = shared_table.BETS_IN_A_SLIP * (len(answers) - _failed(answers))
    yield none_of(
        "  bets missing, unsettled or unacknowledged", abs(acknowledged - table.settled_bets(round_id))
    )


def _pages(bettors: list[Bettor]) -> Iterator[Figure]:
    results = [answer for bettor in bettors for answer in bettor.results]
    pulses = [answer for bettor in bettors for answer in bettor.pulses]
    if results:
        yield Figure(f"  {len(results):,} requests for own state, p99", f"{_p99(results):,.1f} ms")
        yield Figure("  pulses", f"{len(pulses):,}")
        yield none_of("  of those two, failed", _failed(results + pulses))


def _left(answers: list[Answer]) -> list[float]:
    return [answer.left for answer in answers]


def _p99(answers: list[Answer]) -> float:
    return percentile((answer.ms for answer in answers), 99)


def _failed(answers: list[Answer]) -> int:
    return sum(answer.status != 200 for answer in answers)
