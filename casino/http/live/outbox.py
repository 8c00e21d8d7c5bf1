"""What waits to be written to each stream, and whose turn it is."""

import asyncio
from collections import deque
from dataclasses import dataclass

WRITES_IN_A_TURN = 64


def frame(name: str, text: str) -> bytes:
    """Every line gets its own `data:`, so that no text can end the event or begin another."""
    lines = b"".join(b"data: %s\n" % line for line in text.encode().splitlines() or [b""])
    return b"event: %s\n%s\n" % (name.encode(), lines)


class Turns:
    """Wakes a few streams on each pass of the event loop, so that requests are read while a crowd is being told."""

    def __init__(self) -> None:
        self._waiting: deque[asyncio.Future[None]] = deque()

    def wake(self, sleeper: asyncio.Future[None]) -> None:
        if not self._waiting:
            sleeper.get_loop().call_soon(self._wake_some)
        self._waiting.append(sleeper)

    def _wake_some(self) -> None:
        for _ in range(min(WRITES_IN_A_TURN, len(self._waiting))):
            if not (sleeper := self._waiting.popleft()).done():
                sleeper.set_result(None)
        if self._waiting:
            asyncio.get_running_loop().call_soon(self._wake_some)


class Outbox:
    """One stream's unsent events. Each is a whole state, so it replaces an older one and a slow link has no backlog."""

    def __init__(self, turns: Turns) -> None:
        self._turns = turns
        self._unsent: dict[bytes, dict[str, bytes]] = {}
        self._sleeper: asyncio.Future[None] | None = None
        self._is_closed = False

    def put(self, label: bytes, frames: dict[str, bytes]) -> None:
        if older := self._unsent.get(label):
            frames = {name: data for name, data in older.items() if name not in frames} | frames
        self._unsent[label] = frames
        self._wake()

    def close(self) -> None:
        self._is_closed = True
        self._wake()

    async def take(self) -> bytes:
        """Wait for events, and give them all as one write. It is empty once the outbox is closed."""
        if not (self._unsent or self._is_closed):
            self._sleeper = asyncio.get_running_loop().create_future()
            await self._sleeper
        if self._is_closed:
            return b""
        unsent, self._unsent = self._unsent, {}
        return b"".join([part for label, frames in unsent.items() for part in (label, *frames.values())])

    def _wake(self) -> None:
        if self._sleeper:
            self._turns.wake(self._sleeper)
            self._sleeper = None


@dataclass(eq=False, slots=True)
class Viewer:
    """One page on a stream. Its `label` goes before its events, to tell them from the other pages'."""

    outbox: Outbox
    label: bytes = b""
    user_id: int | None = None
    has_begun: bool = False
    """Whether it has been sent its page's whole state."""
