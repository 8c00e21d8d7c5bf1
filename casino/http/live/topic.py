"""A live page, such as a table or the lobby. It is rendered once for all its viewers."""

import asyncio
import logging
import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress

logger = logging.getLogger(__name__)

MINOR_NEWS_WAITS_SECONDS = 0.25
HEARTBEAT_SECONDS = 10
RETRY_SECONDS = 1
# A healthy topic publishes at least this often.
CURRENT_SECONDS = 1.5 * HEARTBEAT_SECONDS
PING = b"event: ping\ndata:\n\n"


def frame(name: str, text: str) -> bytes:
    """Every line gets its own `data:`, so that no text can end the event or begin another."""
    lines = b"".join(b"data: %s\n" % line for line in text.encode().splitlines() or [b""])
    return b"event: %s\n%s\n" % (name.encode(), lines)


class Topic:
    """Each event is a whole state and not a change, so a slow or returning viewer needs only the latest."""

    def __init__(
        self, render: Callable[[], Awaitable[dict[str, str]]], attend: Callable[[], Awaitable[None]]
    ) -> None:
        self.viewers = 0
        self._render, self._attend = render, attend
        self._frames: dict[str, bytes] = {}
        self._stale, self._published = asyncio.Event(), asyncio.Event()
        self._published_at = -math.inf
        self._soon: asyncio.TimerHandle | None = None
        self._task = asyncio.create_task(self._keep_current())

    def refresh(self, *, minor: bool = False) -> None:
        if not minor:
            self._stale.set()
        elif self._soon is None:
            self._soon = asyncio.get_running_loop().call_later(MINOR_NEWS_WAITS_SECONDS, self._stale.set)

    def close(self) -> None:
        self._task.cancel()

    async def follow(self) -> AsyncIterator[bytes]:
        if time.monotonic() - self._published_at > CURRENT_SECONDS:
            await self._published.wait()  # A page takes any event as a sign that what it shows is live.
        sent: dict[str, bytes] = {}
        while True:
            frames, published = self._frames, self._published
            yield b"".join([data for name, data in frames.items() if sent.get(name) is not data]) or PING
            sent = frames
            await published.wait()

    async def _keep_current(self) -> None:
        while True:
            self._stale.clear()
            if self._soon:
                self._soon.cancel()
                self._soon = None
            try:
                self._publish(await self._render())
                await self._attend()
            except Exception as error:
                logger.warning("A live page could not be drawn: %r", error)
                await asyncio.sleep(RETRY_SECONDS)
                continue
            with suppress(TimeoutError):
                async with asyncio.timeout(HEARTBEAT_SECONDS):
                    await self._stale.wait()

    def _publish(self, events: dict[str, str]) -> None:
        frames = {name: frame(name, text) for name, text in events.items()}
        unchanged = {name: data for name, data in self._frames.items() if frames.get(name) == data}
        now = time.monotonic()
        if len(unchanged) < len(frames) or now - self._published_at > HEARTBEAT_SECONDS / 2:
            self._published_at = now
            self._frames = frames | unchanged
            published, self._published = self._published, asyncio.Event()
            published.set()
