"""Tells each player at a table when their own wallet or status changes, so that their page need not keep asking.

One statement reads all the process's players every few seconds. A NOTIFY would be quicker, but every bet would
pay for it.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from casino.http.live.outbox import Viewer, frame

logger = logging.getLogger(__name__)

EVERY_SECONDS = 3.0
EVENT = "own"


class Players:
    """`read` gives the text of the event for each of some users' ids."""

    def __init__(self, read: Callable[[set[int]], Awaitable[dict[int, str]]]) -> None:
        self._read = read
        self._told: dict[Viewer, str] = {}

    def add(self, viewer: Viewer) -> None:
        self._told[viewer] = ""

    def discard(self, viewer: Viewer) -> None:
        self._told.pop(viewer, None)

    async def run(self) -> None:
        while True:
            await asyncio.sleep(EVERY_SECONDS)
            try:
                await self._tell()
            except Exception as error:
                logger.warning("The wallets of live pages could not be read: %r", error)

    async def _tell(self) -> None:
        texts = await self._read({viewer.user_id for viewer in self._told if viewer.user_id})
        for viewer, told in self._told.items():
            if viewer.has_begun and (text := texts.get(viewer.user_id or 0, told)) != told:
                viewer.outbox.put(viewer.label, {EVENT: frame(EVENT, text)})
                self._told[viewer] = text
