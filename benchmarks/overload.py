"""Private bets arrive at 1.6 times the rate that the casino can deal, from clients that give up after 3 seconds.

Arrivals do not wait for answers, as they do not in life. Capacity is measured before and after the overload.
"""

import asyncio
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import cycle

import uvloop

from baccarat.models import Round
from benchmarks.support import people, requests
from benchmarks.support.casino import running_casino
from benchmarks.support.client import Connection
from benchmarks.support.figures import Figure, at_least, none_of, percentile, under
from benchmarks.support.load import Load, Request
from casino import books

PLAYERS = 600
STEADY_PLAYERS = 64
STEADY_SECONDS = 5
OVERLOAD = 1.6
SECONDS = 15
PATIENCE_SECONDS = 3
GAVE_UP = 0


@dataclass
class Crowd:
    port: int
    outcomes: Counter[int] = field(default_factory=Counter)
    dealt_ms: list[float] = field(default_factory=list)
    refused_ms: list[float] = field(default_factory=list)
    livez_ms: list[float] = field(default_factory=list)
    seconds: float = 0
    # As a proxy does, the crowd keeps its connections for the next request.
    _idle: list[Connection] = field(default_factory=list)

    async def arrive(self, tokens: list[people.Headers], request: Request, rate: float) -> None:
        started = time.perf_counter()
        async with asyncio.TaskGroup() as visits:
            visits.create_task(self._probe(started + SECONDS))
            for number, token in zip(range(round(rate * SECONDS)), cycle(tokens)):
                if (early := started + number / rate - time.perf_counter()) > 0:
                    await asyncio.sleep(early)
                visits.create_task(self._visit(token, request))
        self.seconds = time.perf_counter() - started
        for connection in self._idle:
            connection.close()

    async def _visit(self, token: people.Headers, request: Request) -> None:
        sent, connection = time.perf_counter(), None
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                connection = self._idle.pop(0) if self._idle else await Connection.open(self.port, token)
                connection.headers |= token
                status, _ = await request(connection)
        except (TimeoutError, ConnectionError):
            self.outcomes[GAVE_UP] += 1
            if connection:
                connection.close()
            return
        self._idle.append(connection)
        self.outcomes[status] += 1
        (self.dealt_ms if status == 200 else self.refused_ms).append((time.perf_counter() - sent) * 1000)

    async def _probe(self, until: float) -> None:
        while (sent := time.perf_counter()) < until:
            connection = await Connection.open(self.port, {})
            await connection.request("GET", "/livez")
            self.livez_ms.append((time.perf_counter() - sent) * 1000)
            connection.close()
            await asyncio.sleep(0.1)


def measure() -> Iterator[Figure]:
    with running_casino() as casino:
        tokens = [people.with_token(player) for player in people.players(PLAYERS, funds="10000")]
        people.new_table("crowded", reshuffle=True)
        request = requests.private_round("crowded")
        steady, afterwards, crowd = Load(), Load(), Crowd(casino.port)

        # A player's first round costs more than the others.
        for first in range(0, PLAYERS, STEADY_PLAYERS):
            uvloop.run(Load().run(casino.port, tokens[first : first + STEADY_PLAYERS], request, seconds=0.2))
        uvloop.run(steady.run(casino.port, tokens[:STEADY_PLAYERS], request, STEADY_SECONDS))
        offered, before = OVERLOAD * steady.rate, Round.objects.count()
        uvloop.run(crowd.arrive(tokens, request, offered))
        at_the_end, in_all = Round.objects.count() - before, _rounds_once_quiet() - before
        uvloop.run(afterwards.run(casino.port, tokens[:STEADY_PLAYERS], request, STEADY_SECONDS))

        dealt, shed, gave_up = (crowd.outcomes[status] for status in (200, 503, GAVE_UP))
        yield Figure(f"Capacity, with {STEADY_PLAYERS} patient players", f"{steady.rate:,.0f}/s")
        yield Figure("  and after the overload", f"{afterwards.rate:,.0f}/s")
        peak = max(steady.rate, afterwards.rate)
        yield Figure(f"Offered for {SECONDS} s", f"{offered:,.0f}/s")
        yield at_least("Answered in time, against the higher", 100 * dealt / crowd.seconds / peak, 80, "%")
        yield Figure("  p99", f"{percentile(crowd.dealt_ms, 99):,.1f} ms")
        yield Figure("Turned away with 503", f"{shed:,}")
        yield Figure("  median wait for that answer", f"{percentile(crowd.refused_ms or [0], 50):,.1f} ms")
        yield Figure("Clients that gave up", f"{gave_up:,}")
        yield none_of("Rounds dealt to clients who had left", in_all - dealt)
        yield none_of("  after the last had left", in_all - at_the_end)
        yield none_of("Other answers", crowd.outcomes.total() - dealt - shed - gave_up)
        yield under("The slowest /livez meanwhile", max(crowd.livez_ms), 500, "ms")
        yield none_of("Differences in the books", len(books.reconcile()))


def _rounds_once_quiet() -> int:
    count = -1
    while count != (count := Round.objects.count()):
        time.sleep(1)
    return count
