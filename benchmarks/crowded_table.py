"""A hundred players who bet at the same instant at one shared table.

There are three rounds through the API and three through the page, each after one to warm up. Every player has the
table's live stream open, and sends a slip of two bets. A bet's time runs from the common instant to its answer, and
includes any connecting. Half back Banker and half Player, and the table has a differential. Players on the page also
poll and ask for their own results, as the page does.

`crowded_table:api` or `crowded_table:page` measures one route.
"""

import asyncio
import time
from collections.abc import Iterator

import uvloop

from benchmarks.support import cases, people, shared_table
from benchmarks.support.casino import running_casino
from benchmarks.support.figures import Figure, none_of, percentile, under
from benchmarks.support.load import PATIENCE_SECONDS
from benchmarks.support.people import Headers
from casino import books
from tests.support.stack import Stack

PLAYERS, ROUNDS = 100, 3
TARGET_MS = 500


def measure(*words: str) -> Iterator[Figure]:
    routes = cases.chosen(shared_table.BY_ROUTE, words)
    with running_casino() as casino:
        people.new_table(shared_table.SLUG, **shared_table.SETTINGS)
        players = people.players(PLAYERS, funds="10000")
        tokens, logins = people.tokens(players), people.logins(players)
        for route in routes:
            yield from uvloop.run(_play(casino, route, tokens, logins))
        yield none_of("Differences in the books", len(books.reconcile()))


async def _play(casino: Stack, route: str, tokens: list[Headers], logins: list[Headers]) -> list[Figure]:
    rounds_ms, failed, missing = [], 0, 0
    async with shared_table.seated(casino, route, tokens, logins) as table:
        for _ in range(1 + ROUNDS):
            round_id = await table.open_round()
            started = time.time()
            async with asyncio.timeout(PATIENCE_SECONDS):
                answers = await asyncio.gather(*(bettor.bet(round_id) for bettor in table.bettors))
            rounds_ms.append([(answer.came - started) * 1000 for answer in answers])
            failed += sum(answer.status != 200 for answer in answers)
            await table.hurry(round_id)
            await table.await_result(round_id)
            missing += abs(shared_table.BETS_IN_A_SLIP * PLAYERS - table.settled_bets(round_id))
    times_ms = [ms for round in rounds_ms[1:] for ms in round]
    return [
        Figure(f"Bets by {route}, median", f"{percentile(times_ms, 50):,.1f} ms"),
        Figure("  slowest of each round, in ms", ", ".join(f"{max(round):,.0f}" for round in rounds_ms[1:])),
        under(f"  slowest of all {len(times_ms)}", max(times_ms), TARGET_MS, "ms"),
        none_of("  refused or failed", failed),
        none_of("  bets missing or unsettled", missing),
    ]
