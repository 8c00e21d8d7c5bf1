"""Open pages of shared tables. Each makes the requests that the real page would, and does little else."""

import asyncio
import random
import time
import uuid
from collections import Counter
from collections.abc import Coroutine
from functools import lru_cache
from typing import Any

import orjson

from benchmarks.support.client import Connection
from benchmarks.support.people import Headers
from casino.http.live.app import LIFE_SECONDS

PULSE_SECONDS = 5
LAST_BET_SECONDS = 2
"""Bettors choose a moment up to this long before betting closes."""

_parsed = lru_cache(maxsize=1024)(orjson.loads)


class Audience:
    """What all the pages share: their tasks, and a count of their requests by route and status."""

    def __init__(self, port: int) -> None:
        self.port, self.chance = port, random.Random(0)
        self.requests: Counter[tuple[str, int]] = Counter()
        self.failures: list[BaseException] = []
        self._tasks: set[asyncio.Task[None]] = set()

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._finished)

    def stop(self) -> None:
        for task in self._tasks:
            task.cancel()

    async def back_off(self, failures: int) -> None:
        await asyncio.sleep(0.5 * 2 ** min(failures, 3) * self.chance.uniform(1, 3))

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            self.failures.append(error)


class _Stream(Connection):
    page: "Page"

    def on_headers_complete(self) -> None:
        self._answer_with(b"")

    def on_body(self, data: bytes) -> None:
        *events, self._body = (self._body + data).split(b"\n\n")
        for event in events:
            name, _, text = event.removeprefix(b"id: 0\n").partition(b"\ndata: ")
            if name == b"event: state":
                self.page.hear_state(_parsed(text))
            elif name == b"event: own":
                self.page.hear_own(orjson.loads(text))

    def connection_lost(self, error: Exception | None) -> None:
        super().connection_lost(error)
        self.page.stream_ended.set()

    def on_message_complete(self) -> None:
        self.close()


class Page:
    def __init__(self, audience: Audience, slug: str, headers: Headers, *, bets: bool) -> None:
        self.slug, self.is_live, self.stream_ended = slug, asyncio.Event(), asyncio.Event()
        self.results: dict[int, float] = {}
        """By round: when its result came."""
        self._audience, self._headers, self._bets = audience, headers, bets
        self._own: dict[str, Any] = {}
        self._told: dict[str, Any] = {}
        self._since = 0
        self._round: tuple[int, str] | None = None
        self._bet_on = 0
        self._needs_own = self._is_checking = False

    async def watch(self) -> None:
        """The first stream is as old as any would be in a house that has long been full."""
        audience, failures = self._audience, 0
        life = audience.chance.uniform(0, sum(LIFE_SECONDS) / 2)
        while True:
            stream = self._stream = await _Stream.open(audience.port, self._headers)
            stream.page, self._needs_own = self, True
            self.stream_ended.clear()
            try:
                status, _ = await stream.request("GET", f"/live/events/?watch=/tables/{self.slug}/events/")
                audience.requests["events", status] += 1
                failures = 0 if status == 200 else failures + 1
                expiry = asyncio.get_running_loop().call_later(life, stream.close)
                await self.stream_ended.wait()
                expiry.cancel()
            finally:
                stream.close()
            self.is_live.clear()
            life = max(LIFE_SECONDS)
            await audience.back_off(failures)

    def drop(self) -> None:
        self.is_live.clear()
        self._stream.close()

    def hear_state(self, state: dict[str, Any]) -> None:
        if last := state["last"]:
            self.results.setdefault(last["id"], time.time())
        self.is_live.set()
        round, before = state["round"], self._round
        self._round = round and (round["id"], round["status"])
        if self._needs_own or (self._round != before and self._own.get("inPlay")):
            self._needs_own = False
            self._audience.start(self._refresh())
        if (
            self._bets
            and round
            and round["status"] == "open"
            and round["dueAt"]
            and round["id"] > self._bet_on
        ):
            self._bet_on = round["id"]
            self._audience.start(self._bet(state))

    def hear_own(self, told: dict[str, Any]) -> None:
        self._told = told
        if not self._is_checking and self._is_behind:
            self._audience.start(self._pulse())

    @property
    def _is_behind(self) -> bool:
        told, own = self._told, self._own
        return bool(own) and (
            told["news"] > self._since
            or (told["sequence"] >= own["sequence"] and told["stamp"] != own["stamp"])
        )

    async def _pulse(self) -> None:
        self._is_checking = True
        while self._is_behind:
            answer = await self._send("GET", f"pulse/?since={self._since}")
            self._since = answer["sequence"]
            if answer["stamp"] != self._own["stamp"]:
                await self._refresh()
            await asyncio.sleep(PULSE_SECONDS)
        self._is_checking = False

    async def _refresh(self) -> None:
        is_first, self._own = not self._own, await self._send("GET", "own/")
        if is_first:
            self._since = self._own["sequence"]

    async def _bet(self, state: dict[str, Any]) -> None:
        left = state["round"]["dueAt"] / 1000 - time.time() - LAST_BET_SECONDS
        if left > 0:
            await asyncio.sleep(self._audience.chance.uniform(0, left))
            form = (
                f"key={uuid.uuid4().hex}&round={state['round']['id']}&rules_version={state['rulesVersion']}"
                f"&commitment={state['commitment']}&bet-banker=10&bet-tie=1"
            )
            self._own = await self._send("POST", "bets/", form.encode()) or self._own

    async def _send(self, method: str, path: str, form: bytes = b"") -> dict[str, Any]:
        """The answer's state, which is empty for a refusal."""
        headers = {"HX-Request": "true", "Content-Type": "application/x-www-form-urlencoded"}
        failures = 0
        while True:
            connection = await Connection.open(self._audience.port, self._headers | headers)
            try:
                status, body = await connection.request(method, f"/tables/{self.slug}/{path}", form)
            finally:
                connection.close()
            self._audience.requests[path.partition("/")[0], status] += 1
            if status < 500:
                return orjson.loads(body[body.index(b">") + 1 : body.rindex(b"<")]) if status == 200 else {}
            await self._audience.back_off(failures := failures + 1)
