"""A live page, such as a table or the lobby. It is rendered once for all its viewers."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from contextvars import Context

from casino.http.live.outbox import Viewer, frame

logger = logging.getLogger(__name__)

MINOR_NEWS_WAITS_SECONDS = 0.25
# Minor news may keep coming, so it is spaced out to stay within these costs for the whole process.
MINOR_WRITES_PER_SECOND = 500
MINOR_RENDERING_SHARE = 0.05
LONGEST_MINOR_GAP_SECONDS = 2
HEARTBEAT_SECONDS = 10
RETRY_SECONDS = 1
# A healthy topic publishes at least this often.
CURRENT_SECONDS = 1.5 * HEARTBEAT_SECONDS
PING = {"ping": b"event: ping\ndata:\n\n"}


def minor_gap(viewers: int, rendering_seconds: float) -> float:
    """The time between two renderings for minor news, in a process that has this many viewers."""
    affordable = max(viewers / MINOR_WRITES_PER_SECOND, rendering_seconds / MINOR_RENDERING_SHARE)
    return min(affordable, LONGEST_MINOR_GAP_SECONDS)


class Topic:
    """Each event is a whole state and not a change, so a slow or returning viewer needs only the latest.

    `attend` runs after each rendering, and returns whether it must be tried again.
    `crowd` counts the process's viewers.
    """

    def __init__(
        self,
        render: Callable[[], Awaitable[dict[str, str]]],
        attend: Callable[[], Awaitable[bool]],
        crowd: Callable[[], int],
    ) -> None:
        self.viewers: set[Viewer] = set()
        self._render, self._attend, self._crowd = render, attend, crowd
        self._texts: dict[str, str] = {}
        self._frames: dict[str, bytes] = {}
        self._stale = asyncio.Event()
        self._published_at = self._minor_at = -math.inf
        self._rendering_seconds = 0.0
        self._soon: asyncio.TimerHandle | None = None
        self._task = asyncio.create_task(self._keep_current(), context=Context())

    def add(self, viewer: Viewer) -> None:
        self.viewers.add(viewer)
        # A page takes any event as a sign that what it shows is live, so it is never sent an old rendering.
        if time.monotonic() - self._published_at <= CURRENT_SECONDS:
            self._tell(viewer, {})

    def refresh(self, *, minor: bool = False) -> None:
        if not minor:
            self._stale.set()
        elif self._soon is None:
            allowed_at = self._minor_at + minor_gap(self._crowd(), self._rendering_seconds)
            wait = max(MINOR_NEWS_WAITS_SECONDS, allowed_at - time.monotonic())
            self._soon = asyncio.get_running_loop().call_later(wait, self._admit_minor_news)

    def close(self) -> None:
        self._task.cancel()

    def _admit_minor_news(self) -> None:
        self._minor_at = time.monotonic()
        self._stale.set()

    async def _keep_current(self) -> None:
        while True:
            self._stale.clear()
            if self._soon:
                self._soon.cancel()
                self._soon = None
            try:
                started = time.monotonic()
                texts = await self._render()
                self._rendering_seconds = time.monotonic() - started
                self._publish(texts)
                if await self._attend():
                    self.refresh(minor=True)
            except Exception as error:
                logger.warning("A live page could not be drawn: %r", error)
                await asyncio.sleep(RETRY_SECONDS)
                continue
            with suppress(TimeoutError):
                async with asyncio.timeout(HEARTBEAT_SECONDS):
                    await self._stale.wait()

    def _publish(self, texts: dict[str, str]) -> None:
        changed = {name: frame(name, text) for name, text in texts.items() if self._texts.get(name) != text}
        now = time.monotonic()
        if changed or now - self._published_at > HEARTBEAT_SECONDS / 2:
            self._published_at, self._texts = now, texts
            self._frames = {name: changed.get(name) or self._frames[name] for name in texts}
            for viewer in self.viewers:
                self._tell(viewer, changed or PING)

    def _tell(self, viewer: Viewer, news: dict[str, bytes]) -> None:
        viewer.outbox.put(viewer.label, news if viewer.has_begun else self._frames)
        viewer.has_begun = True
