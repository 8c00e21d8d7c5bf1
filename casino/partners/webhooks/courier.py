"""Sending one partner's webhooks. Each partner has its own connections, so none waits for another's receiver."""

import asyncio
import time
import uuid
from collections import deque
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from typing import Any

from standardwebhooks import Webhook

from casino.partners.addresses import without_query
from casino.partners.webhooks import queue
from casino.partners.webhooks.connections import Receiver

MOST_CONNECTIONS = 32
TURN_SECONDS = 0.5
"""How often it goes to the database. The more it takes at once, the less each webhook costs."""
STEP_SECONDS = 0.025
IDLE_SECONDS = 5.0
FEWEST, MOST = 32, 2000

InDatabase = Callable[..., Awaitable[Any]]


class Courier:
    """It takes more at each turn only as the receiver accepts them, so a dead receiver costs little."""

    def __init__(self, partner_id: int, in_database: InDatabase) -> None:
        self._partner_id, self._in_database = partner_id, in_database
        self._holder = uuid.uuid4()
        self._waiting: deque[queue.Message] = deque()
        self._tried: list[queue.Attempt] = []
        self._busy: set[int] = set()
        """Taken from the database, with no outcome stored yet."""
        self._posting: set[asyncio.Task[None]] = set()
        self._url, self._receiver = "", Receiver("")
        self._signers: list[Webhook] = []

    async def run(self, stopping: asyncio.Event) -> None:
        """Until there has been nothing to do for a while."""
        try:
            active_at = time.monotonic()
            while not stopping.is_set():
                if not await self._take_turn():
                    return
                if self._busy:
                    active_at = time.monotonic()
                elif time.monotonic() - active_at >= IDLE_SECONDS:
                    break
                await self._send_for(TURN_SECONDS)
            self._waiting.clear()
            await self._in_database(queue.exchange, self._partner_id, self._holder, self._tried[:], [], 0)
            await self._in_database(queue.release, self._partner_id, self._holder)
        finally:
            for task in self._posting:
                task.cancel()
            await asyncio.gather(*self._posting, return_exceptions=True)
            self._receiver.close()

    async def _take_turn(self) -> bool:
        tried, self._tried = self._tried, []
        self._busy -= {each.message.pk for each in tried}
        accepted = sum("problem" not in each.entry for each in tried)
        wanted = min(max(8 * accepted, FEWEST), MOST)
        # If the receiver stalls, what was taken for it would keep first retries out for minutes. It stays due.
        while len(self._waiting) > wanted:
            self._busy.remove(self._waiting.pop().pk)
        room = wanted - len(self._waiting)
        turn: queue.Turn | None = await self._in_database(
            queue.exchange, self._partner_id, self._holder, tried, list(self._busy), room
        )
        if turn is None:
            return False
        if turn.url != self._url:
            self._receiver.close()
            self._url, self._receiver = turn.url, Receiver(turn.url)
        if not turn.url:
            self._busy -= {message.pk for message in self._waiting}
            self._waiting.clear()
        self._signers = [Webhook(secret) for secret in turn.secrets]
        self._waiting.extend(message for message in turn.messages if message.failures != 1)
        self._waiting.extendleft(message for message in reversed(turn.messages) if message.failures == 1)
        self._busy.update(message.pk for message in turn.messages)
        return True

    async def _send_for(self, seconds: float) -> None:
        """Add a connection at each step for as long as webhooks wait, so that a quick receiver needs only one."""
        until = time.monotonic() + seconds
        while self._waiting and time.monotonic() < until:
            if len(self._posting) < MOST_CONNECTIONS:
                task = asyncio.create_task(self._post_waiting())
                self._posting.add(task)
                task.add_done_callback(self._posting.discard)
            await asyncio.sleep(STEP_SECONDS)
        await asyncio.sleep(max(until - time.monotonic(), 0))

    async def _post_waiting(self) -> None:
        while self._waiting:
            message, url = self._waiting.popleft(), without_query(self._url)
            now, started = datetime.now(UTC), time.monotonic()
            headers = {
                "webhook-id": message.public_id,
                "webhook-timestamp": str(int(now.timestamp())),
                "webhook-signature": " ".join(
                    signer.sign(message.public_id, now, message.body.decode()) for signer in self._signers
                ),
            }
            status, problem = await self._receiver.post(headers, message.body)
            took = round(1000 * (time.monotonic() - started))
            entry = {"at": int(now.timestamp()), "url": url, "ms": took, "status": status}
            self._tried.append(queue.Attempt(message, entry | {"problem": problem} if problem else entry))
