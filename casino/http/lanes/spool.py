"""A long answer passes through a temporary file, so that its thread never waits for a slow client."""

import asyncio
import os
import tempfile
import threading
from collections.abc import AsyncIterator, Iterable

BLOCK_BYTES = 128 * 1024


class Unfinished(Exception):
    """The answer broke off. The client must not take what it has for the whole."""


class Spool:
    """One thread fills it while the event loop reads it. The file goes when both have finished."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._lock = threading.Lock()
        self._grown = asyncio.Event()
        self._size = 0
        self._is_filling = self._is_read = True
        self._is_whole = False

    def fill(self, chunks: Iterable[bytes]) -> None:
        """Stops early if the reader has gone."""
        size = 0
        try:
            for chunk in chunks:
                if not self._is_read:
                    return
                size += self._file.write(chunk)
                if size - self._size >= BLOCK_BYTES:
                    self._publish(size)
            self._publish(size)
            self._is_whole = True
        finally:
            with self._lock:
                self._is_filling = False
                if not self._is_read:
                    self._file.close()
            self._loop.call_soon_threadsafe(self._grown.set)

    def _publish(self, size: int) -> None:
        self._file.flush()
        self._size = size
        self._loop.call_soon_threadsafe(self._grown.set)

    async def blocks(self) -> AsyncIterator[bytes]:
        offset = 0
        while self._is_filling or offset < self._size:
            if offset < self._size:
                wanted = min(BLOCK_BYTES, self._size - offset)
                yield os.pread(self._file.fileno(), wanted, offset)
                offset += wanted
                await asyncio.sleep(0)  # A fast client would otherwise have the loop to itself.
            else:
                await self._grown.wait()
                self._grown.clear()
        if not self._is_whole:
            raise Unfinished

    def close(self) -> None:
        """The reader has finished, or given up."""
        with self._lock:
            self._is_read = False
            if not self._is_filling:
                self._file.close()
