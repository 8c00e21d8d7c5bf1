"""A shared table as its bettors see it, each with the live stream open. It works on the release too.

The table's betting clock is long, and a benchmark moves the round's deadline in the database, so that it waits neither
for its set-up nor for the clock.
"""

import asyncio
import random
import re
import time
import uuid
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import lru_cache, partial
from typing import Any

import orjson
import psycopg

from benchmarks.support.client import EventStream
from benchmarks.support.load import PATIENCE_SECONDS
from benchmarks.support.people import Headers
from benchmarks.support.visitor import Answer, Visitor
from tests.support.stack import Stack

SLUG = "shared"
SETTINGS = {"mode": "shared", "betting_seconds": 300, "squeeze": False, "differential": 10_000_000}
BETS_IN_A_SLIP = 2
PULSE_SECONDS = 5
JOINING_AT_ONCE = 16

State = dict[str, Any]

_STATE = re.compile(rb'<script id="state"[^>]*>(.*?)</script>', re.DOTALL)
_read_state = lru_cache(32)(orjson.loads)  # Every viewer gets the same bytes.


class Bettor:
    """Bets through the API, and watches."""

    def __init__(self, port: int, token: Headers, login: Headers, side: str) -> None:
        self._port, self._login, self._side = port, login, side
        self._api, self._page = Visitor(port, token), Visitor(port, login | {"HX-Request": "true"})
        self._stream: EventStream | None = None
        self.state: State = {}
        self.staked_at_close: dict[int, Counter[str]] = {}
        """By round: the stakes in the first event that said "no more bets"."""
        self.first_cards: dict[int, float] = {}
        """By round: when it first saw a card's face."""
        self.results: list[Answer] = []
        self.pulses: list[Answer] = []

    async def join(self) -> None:
        self._stream = await EventStream.open(self._port, self._login)
        await self._stream.follow(f"/tables/{SLUG}/events/", "state", self._hear)

    async def bet(self, round_id: int) -> Answer:
        slip = orjson.dumps({"bets": {self._side: "10.00", "tie": "1.00"}})
        headers = {"Content-Type": "application/json", "Idempotency-Key": uuid.uuid4().hex}
        return await self._api.send("POST", f"/api/v1/rounds/{round_id}/bets/", slip, **headers)

    async def stay(self) -> None:
        """Whatever it does by itself until it is cancelled."""

    @property
    def is_waiting(self) -> bool:
        """Whether it has still to learn its own result."""
        return False

    def leave(self) -> None:
        for each in filter(None, (self._stream, self._api, self._page)):
            each.close()

    def _hear(self, now: float, data: bytes) -> None:
        self.state = _read_state(data)
        round, last = self.state["round"], self.state["last"]
        if round and round["status"] == "closed":
            if round["id"] not in self.staked_at_close:
                staked = {spot: stakes["amount"] for spot, stakes in round["staked"].items()}
                self.staked_at_close[round["id"]] = Counter(staked)
            if any(step["card"] for step in round["steps"]):
                self.first_cards.setdefault(round["id"], now)
        if last:
            self.first_cards.setdefault(last["id"], now)


class PageBettor(Bettor):
    """Does as `casino/static/js/table/shared.js` does.

    With a bet in play it asks for its own state when betting closes and when the round ends. It asks the pulse when its
    stream says that it is behind.
    """

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._own: State = {}
        self._turn, self._moved = asyncio.Lock(), asyncio.Event()

    async def join(self) -> None:
        await super().join()
        await self._ask("GET", "own/")
        self._moved.clear()

    async def bet(self, round_id: int) -> Answer:
        form = (
            f"key={uuid.uuid4().hex}&round={round_id}&rules_version={self.state['rulesVersion']}"
            f"&commitment={self.state['commitment']}&bet-{self._side}=10&bet-tie=1"
        )
        kind = {"Content-Type": "application/x-www-form-urlencoded"}
        return await self._ask("POST", "bets/", form.encode(), **kind)

    async def stay(self) -> None:
        await asyncio.gather(self._poll(), self._follow_own_bets())

    @property
    def is_waiting(self) -> bool:
        return bool(self._own["inPlay"])

    async def _ask(self, method: str, path: str, body: bytes = b"", **headers: str) -> Answer:
        async with self._turn:
            answer = await self._page.send(method, f"/tables/{SLUG}/{path}", body, **headers)
            if answer.status == 200:
                self._own = _state_in(answer)
            return answer

    async def _poll(self) -> None:
        due = time.time() + random.uniform(0, PULSE_SECONDS)
        while True:
            await sleep_until(due)
            if self._is_behind():
                await self._pulse()
            while due < time.time():
                due += PULSE_SECONDS

    def _is_behind(self) -> bool:
        if not (self._stream and self._stream.own):
            return True
        told = orjson.loads(self._stream.own)
        return told["sequence"] >= self._own["sequence"] and told["stamp"] != self._own["stamp"]

    async def _pulse(self) -> None:
        pulse = await self._page.send("GET", f"/tables/{SLUG}/pulse/?since={self._own['sequence']}&key=")
        self.pulses.append(pulse)
        is_stale = pulse.status == 200 and _state_in(pulse)["stamp"] != self._own["stamp"]
        if is_stale and not (self._turn.locked() or self._moved.is_set()):
            self.results.append(await self._ask("GET", "own/"))

    async def _follow_own_bets(self) -> None:
        while await self._moved.wait():
            self._moved.clear()
            if self._own["inPlay"] or self._turn.locked():
                self.results.append(await self._ask("GET", "own/"))

    def _hear(self, now: float, data: bytes) -> None:
        before = _phase(self.state)
        super()._hear(now, data)
        if _phase(self.state) != before:
            self._moved.set()


BY_ROUTE = {"api": Bettor, "page": PageBettor}


class SharedTable:
    """The benchmark's own line to the database, with the bettors whom it has seated."""

    def __init__(self, database: psycopg.Connection, bettors: list[Bettor]) -> None:
        self._database, self.bettors = database, bettors

    async def open_round(self) -> int:
        """Its id, once every bettor sees it."""
        [(id,)] = await until(
            partial(self._rows, "SELECT id FROM baccarat_round WHERE status = 'open' AND due_at > now()")
        )
        await until(lambda: all(_phase(bettor.state) == (id, "open") for bettor in self.bettors))
        return id

    def close_in(self, round_id: int, seconds: float) -> float:
        """Moves the deadline, and gives the `time.time()` at which the database's clock will reach it."""
        [(due,)] = self._rows(
            "UPDATE baccarat_round SET due_at = clock_timestamp() + make_interval(secs => %s)"
            " WHERE id = %s RETURNING extract(epoch FROM due_at)::float",
            seconds,
            round_id,
        )
        return due - min(self._compare_clocks() for _ in range(5))[1]

    async def hurry(self, round_id: int) -> None:
        """Has the runner deal the round without its pauses."""
        step = (
            "UPDATE baccarat_round SET due_at = least(due_at, clock_timestamp())"
            " WHERE id = %s AND status IN ('open', 'closed') RETURNING id"
        )
        await until(lambda: not self._rows(step, round_id))

    async def await_result(self, round_id: int) -> None:
        def knows(bettor: Bettor) -> bool:
            last = bettor.state["last"]
            return last and last["id"] == round_id and not bettor.is_waiting

        await until(lambda: all(map(knows, self.bettors)))

    def settled_bets(self, round_id: int) -> int:
        return self._rows("SELECT count(settled_day) FROM baccarat_bet WHERE round_id = %s", round_id)[0][0]

    def staked(self, round_id: int) -> Counter[str]:
        by_spot = "SELECT spot, sum(stake)::bigint FROM baccarat_bet WHERE round_id = %s GROUP BY spot"
        return Counter(dict(self._rows(by_spot, round_id)))

    def _compare_clocks(self) -> tuple[float, float]:
        """How long the comparison took, and how far the database's clock is ahead."""
        before = time.time()
        [(theirs,)] = self._rows("SELECT extract(epoch FROM clock_timestamp())::float")
        after = time.time()
        return after - before, theirs - (before + after) / 2

    def _rows(self, sql: str, *params: object) -> list[tuple]:
        return self._database.execute(sql, params).fetchall()


@asynccontextmanager
async def seated(
    casino: Stack, route: str, tokens: list[Headers], logins: list[Headers]
) -> AsyncIterator[SharedTable]:
    """Half back Banker and half Player."""
    bettors = [
        BY_ROUTE[route](casino.port, token, login, ("banker", "player")[number % 2])
        for number, (token, login) in enumerate(zip(tokens, logins, strict=True))
    ]
    door = asyncio.Semaphore(JOINING_AT_ONCE)

    async def join(bettor: Bettor) -> None:
        async with door, asyncio.timeout(PATIENCE_SECONDS):
            await bettor.join()

    try:
        await asyncio.gather(*map(join, bettors))
        with psycopg.connect(casino.database_url, autocommit=True) as database:
            async with asyncio.TaskGroup() as group:
                staying = [group.create_task(bettor.stay()) for bettor in bettors]
                yield SharedTable(database, bettors)
                for task in staying:
                    task.cancel()
    finally:
        for bettor in bettors:
            bettor.leave()


async def until(condition: Callable[[], Any]) -> Any:
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not (value := condition()):
            await asyncio.sleep(0.05)
    return value


async def sleep_until(instant: float) -> None:
    while (left := instant - time.time()) > 0:  # The event loop's timers may fire a little early.
        await asyncio.sleep(max(left, 0.001))


def _phase(state: State) -> tuple[int, str] | None:
    round = state.get("round")
    return round and (round["id"], round["status"])


def _state_in(answer: Answer) -> State:
    return orjson.loads(_STATE.search(answer.body)[1])
