"""A hundred players who bet at the same instant at one shared table.

Rounds through the API and through the page take turns, three of each after one to warm up. Every player has the
table's live stream open throughout. Once a round has opened, each connects afresh and sends a slip of two bets; a
bet's time runs from that common instant to its answer. Half back Banker and half Player, and the table has a
differential limit, so that each bet also adds up the table's stakes. After a page round, every player asks at once
for their own result, as the page does.
"""

import asyncio
import time
import uuid
from collections.abc import Iterable, Iterator
from typing import Any

import orjson
import uvloop

from accounts.core import money
from baccarat.models import Bet, Table
from benchmarks.support import people
from benchmarks.support.casino import running_casino
from benchmarks.support.client import Connection, EventStream
from benchmarks.support.figures import Figure, none_of, percentile, under
from benchmarks.support.load import PATIENCE_SECONDS, Load, Request
from benchmarks.support.people import Headers
from benchmarks.support.requests import get
from casino import books

PLAYERS, ROUNDS = 100, 3
BETTING_SECONDS = 8
TARGET_MS = 1000

State = dict[str, Any]


def measure() -> Iterator[Figure]:
    with running_casino() as casino:
        people.new_table(
            "shared",
            mode=Table.Mode.SHARED,
            betting_seconds=BETTING_SECONDS,
            squeeze=False,
            differential=money.from_text("100000"),
        )
        players = people.players(PLAYERS, funds="10000")
        crowd = Crowd(
            casino.port, list(map(people.with_token, players)), list(map(people.signed_in, players))
        )
        uvloop.run(crowd.play())
        for name, load in crowd.loads.items():
            yield Figure(f"{name}, median", f"{percentile(load.times_ms, 50):,.1f} ms")
            yield under(f"  slowest of {len(load.times_ms)}", max(load.times_ms), TARGET_MS, "ms")
            yield none_of("  refused or failed", load.errors)
        settled = Bet.objects.exclude(settled_day=None).count()
        yield none_of("Bets missing or unsettled", crowd.bets_sent - settled)
        yield none_of("Differences in the books", len(books.reconcile()))


class Crowd:
    def __init__(self, port: int, tokens: list[Headers], cookies: list[Headers]) -> None:
        self._port, self._tokens, self._cookies = port, tokens, cookies
        self._states: asyncio.Queue[bytes] = asyncio.Queue()
        self.bets_sent = 0

    async def play(self) -> None:
        streams = [await EventStream.open(self._port, headers) for headers in self._cookies]
        for stream in streams:
            hear = self._hear if stream is streams[-1] else lambda *_: None
            await stream.follow("/tables/shared/events/", "state", hear)
        state = await self._round_after(await self._round_after(None))  # One with all its time left.
        for turn in range(1 + ROUNDS):
            if turn <= 1:  # The first turn's times are thrown away.
                self.loads = {"Bets by API": Load(), "Bets by page": Load(), "Own results by page": Load()}
            api, page, results = self.loads.values()
            state = await self._bet(api, self._tokens, [_api_slip(state, side) for side in _sides()], state)
            state = await self._bet(
                page, self._cookies, [_page_slip(state, side) for side in _sides()], state
            )
            await self._at_once(results, self._cookies, [get("/tables/shared/own/")] * PLAYERS)
        for stream in streams:
            stream.close()

    async def _bet(self, load: Load, clients: list[Headers], slips: list[Request], state: State) -> State:
        await self._at_once(load, clients, slips)
        self.bets_sent += 2 * len(slips)
        return await self._round_after(state)

    async def _at_once(self, load: Load, clients: list[Headers], requests: Iterable[Request]) -> None:
        async def send(headers: Headers, request: Request) -> None:
            connection = await Connection.open(self._port, headers)
            status, _ = await request(connection)
            load.times_ms.append((time.perf_counter() - started) * 1000)
            load.errors += status != 200
            connection.close()

        started = time.perf_counter()
        async with asyncio.timeout(PATIENCE_SECONDS):
            await asyncio.gather(*map(send, clients, requests))

    def _hear(self, _: float, state: bytes) -> None:
        self._states.put_nowait(state)

    async def _round_after(self, earlier: State | None) -> State:
        async with asyncio.timeout(PATIENCE_SECONDS):
            while True:
                state = orjson.loads(await self._states.get())
                if state["round"] and (earlier is None or state["round"]["id"] > earlier["round"]["id"]):
                    return state


def _sides() -> list[str]:
    return ["banker", "player"] * (PLAYERS // 2)


def _api_slip(state: State, side: str) -> Request:
    path, slip = f"/api/v1/rounds/{state['round']['id']}/bets/", {"bets": {side: "10.00", "tie": "1.00"}}
    headers = {"Content-Type": "application/json", "Idempotency-Key": uuid.uuid4().hex}
    return lambda connection: connection.request("POST", path, orjson.dumps(slip), **headers)


def _page_slip(state: State, side: str) -> Request:
    form = (
        f"key={uuid.uuid4().hex}&round={state['round']['id']}&rules_version={state['rulesVersion']}"
        f"&commitment={state['commitment']}&bet-{side}=10&bet-tie=1"
    )
    headers = {"Content-Type": "application/x-www-form-urlencoded", "HX-Request": "true"}
    return lambda connection: connection.request("POST", "/tables/shared/bets/", form.encode(), **headers)
