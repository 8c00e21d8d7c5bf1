"""5,000 viewers over 30 shared tables, and what 500 viewers cost private play.

A delay runs from a round's `settled_at`, which is stamped before its commit, to the arrival of the event with its
result.

In the full house, every table deals on a 15-second clock, and ten of its viewers bet on each round. All are signed in,
and make the requests that a real page makes, reconnecting as often. The tables start together, so their results come
almost at once. Afterwards 4,000 streams are cut at one instant, and `/livez` is asked until they are all back.

Then 500 viewers watch one table while 16 players play flat out at a private one. Spells with and without the viewers
take turns. Those viewers place no bets, and join between the spells.
"""

import asyncio
import math
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from http.client import HTTPConnection

import orjson
import uvloop

from baccarat.models import Round, Table
from baccarat.models.tables import rule_set
from benchmarks.support import cases, people
from benchmarks.support.audience import Audience, Page
from benchmarks.support.casino import running_casino
from benchmarks.support.client import EventStream
from benchmarks.support.figures import Figure, none_of, percentile, under
from benchmarks.support.load import PATIENCE_SECONDS, Load
from benchmarks.support.people import Headers
from benchmarks.support.requests import private_round
from casino.ops.local.ports import LOOPBACK

HOUSE, TABLES, BETTORS, RECONNECTING = 5000, 30, 300, 4000
JOINING_AT_ONCE, SETTLING_IN_SECONDS, HOUSE_SECONDS = 50, 4, 50
HOUSE_TARGET_MS, LIVEZ_TARGET_MS = 1000, 1000

VIEWERS, PLAYERS = 500, 16
WATCHED = (False, True, True, False, False, True)
SPELL_SECONDS, WARM_UP_SECONDS, GRACE_SECONDS = 20, 3, 2
BETTING_SECONDS = 3
TARGET_MS, TARGET_COST_PERCENT = 250, 20


@dataclass
class Spell:
    arrivals: list[dict[int, float]] = field(default_factory=list)
    """For each viewer, by round: when its result came."""
    start: float = 0
    end: float = 0


def measure(*words: str) -> Iterator[Figure]:
    parts = {"house": _full_house, "private": _cost_to_private_play}
    for name in cases.chosen(parts, words):
        rule_set.cache_clear()  # Each part has a casino of its own, which uses the same ids.
        yield from parts[name]()


def _full_house() -> Iterator[Figure]:
    with running_casino() as casino:
        tables = [people.new_table(f"t{n}", mode=Table.Mode.SHARED, squeeze=False) for n in range(TABLES)]
        users = people.players(BETTORS, funds="10000") + people.players(HOUSE - BETTORS, name="viewer")
        audience = Audience(casino.port)
        pages = [
            Page(audience, tables[n % TABLES].slug, headers, bets=n < BETTORS)
            for n, headers in enumerate(people.logins(users))
        ]
        spell = Spell()
        others = uvloop.run(_watch_then_reconnect(audience, pages, spell))
        delays_ms = []
        for table in tables:
            spell.arrivals = [page.results for page in pages if page.slug == table.slug]
            delays_ms += _delays_ms(table, spell)
    yield Figure(f"Results timed, {HOUSE:,} viewers at {TABLES} tables", f"{len(delays_ms):,}")
    yield Figure("  delay, median", f"{percentile(delays_ms, 50):,.1f} ms")
    yield under("  delay, 99th percentile", percentile(delays_ms, 99), HOUSE_TARGET_MS, "ms")
    yield none_of("  results that never arrived", delays_ms.count(math.inf))
    yield from others


async def _watch_then_reconnect(audience: Audience, pages: list[Page], spell: Spell) -> list[Figure]:
    for first in range(0, len(pages), JOINING_AT_ONCE):
        for page in (joining := pages[first : first + JOINING_AT_ONCE]):
            audience.start(page.watch())
        await _all_live(joining)
    await asyncio.sleep(SETTLING_IN_SECONDS)
    audience.requests.clear()
    spell.start = time.time()
    await asyncio.sleep(HOUSE_SECONDS)
    spell.end, requests = time.time(), audience.requests.copy()
    await asyncio.sleep(2 * GRACE_SECONDS)
    figures = [
        Figure(f"  requests for {route}/ answered {status}", f"{count / HOUSE_SECONDS:,.1f} /s")
        for (route, status), count in sorted(requests.items())
    ]
    figures.append(
        none_of("  requests refused", sum(n for (_, status), n in requests.items() if status != 200))
    )

    cut_at, livez_ms = time.perf_counter(), []
    for page in pages[-RECONNECTING:]:
        if page.is_live.is_set():
            page.drop()
    back = asyncio.create_task(_all_live(pages))
    while not back.done():
        livez_ms.append(await asyncio.to_thread(_time_livez, audience.port))
        await asyncio.wait([back], timeout=0.1)
    await back
    audience.stop()
    return [
        *figures,
        Figure(f"{RECONNECTING:,} viewers cut off are all back in", f"{time.perf_counter() - cut_at:,.1f} s"),
        under("  the slowest /livez meanwhile", max(livez_ms), LIVEZ_TARGET_MS, "ms"),
        none_of("Pages that failed", len(audience.failures)),
    ]


async def _all_live(pages: list[Page]) -> None:
    async with asyncio.timeout(3 * PATIENCE_SECONDS):
        for page in pages:
            await page.is_live.wait()


def _time_livez(port: int) -> float:
    """On a thread, since the viewers keep this process's own event loop busy."""
    started = time.perf_counter()
    with closing(HTTPConnection(LOOPBACK, port, timeout=PATIENCE_SECONDS)) as connection:
        connection.request("GET", "/livez")
        status = connection.getresponse().status
    return (time.perf_counter() - started) * 1000 if status == 200 else math.inf


def _cost_to_private_play() -> Iterator[Figure]:
    alone, watched = Load(), Load()
    with running_casino() as casino:
        people.new_table("private")
        table = people.new_table("shared", mode=Table.Mode.SHARED, betting_seconds=BETTING_SECONDS)
        players = [people.with_token(player) for player in people.players(PLAYERS, funds="1000000")]
        viewers = [people.signed_in(viewer) for viewer in people.players(VIEWERS, name="viewer")]
        uvloop.run(Load().run(casino.port, players, private_round("private"), WARM_UP_SECONDS))
        delays_ms = []
        for is_watched in WATCHED:
            load, audience = (watched, viewers) if is_watched else (alone, [])
            delays_ms += _delays_ms(table, uvloop.run(_spell(casino.port, load, players, audience)))
    yield Figure("Results timed at one table", f"{len(delays_ms) // VIEWERS} × {VIEWERS}")
    yield Figure("Delay, median", f"{percentile(delays_ms, 50):,.1f} ms")
    yield under("Delay, 99th percentile", percentile(delays_ms, 99), TARGET_MS, "ms")
    yield none_of("Results that never arrived", delays_ms.count(math.inf))
    yield Figure("Private rounds without viewers", f"{alone.rate:,.0f} /s")
    yield Figure("Private rounds with viewers", f"{watched.rate:,.0f} /s")
    yield under("Cost of the viewers", (1 - watched.rate / alone.rate) * 100, TARGET_COST_PERCENT, "%")
    yield none_of("Errors in play", alone.errors + watched.errors)


async def _spell(port: int, load: Load, players: list[Headers], viewers: list[Headers]) -> Spell:
    spell, streams = Spell([{} for _ in viewers]), []
    for headers, arrivals in zip(viewers, spell.arrivals, strict=True):
        streams.append(await EventStream.open(port, headers))
        async with asyncio.timeout(PATIENCE_SECONDS):
            await streams[-1].follow("/tables/shared/events/", "state", partial(_note_result, arrivals))
    spell.start = time.time()
    await load.run(port, players, private_round("private"), SPELL_SECONDS)
    spell.end = time.time()
    await asyncio.sleep(GRACE_SECONDS if viewers else 0)
    for stream in streams:
        stream.close()
    return spell


def _note_result(arrivals: dict[int, float], now: float, state: bytes) -> None:
    if last := orjson.loads(state)["last"]:
        arrivals.setdefault(last["id"], now)


def _delays_ms(table: Table, spell: Spell) -> list[float]:
    during = [datetime.fromtimestamp(instant, UTC) for instant in (spell.start, spell.end)]
    return [
        (arrivals.get(round.pk, math.inf) - round.settled_at.timestamp()) * 1000
        for round in Round.objects.filter(table=table, settled_at__range=during)
        for arrivals in spell.arrivals
    ]
