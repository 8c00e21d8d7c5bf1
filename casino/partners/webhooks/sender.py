"""The thread in each worker that sends webhooks. It takes none of the worker's places for jobs."""

import asyncio
import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any

import uvloop
from django.db import connection

from accounts.core.refusals import Refusal
from accounts.core.sql.outages import outage_behind
from casino.partners.webhooks import queue
from casino.partners.webhooks.courier import Courier

LOOK_SECONDS = 0.5
_DATABASE_THREADS = 2

logger = logging.getLogger(__name__)


@contextmanager
def sending() -> Iterator[None]:
    """Webhooks are sent for as long as this is entered."""
    loop, stopping = uvloop.new_event_loop(), asyncio.Event()
    thread = threading.Thread(
        target=loop.run_until_complete, args=[_Sender(stopping).run()], name="webhooks", daemon=True
    )
    thread.start()
    try:
        yield
    finally:
        loop.call_soon_threadsafe(stopping.set)
        thread.join(timeout=3)
        if not thread.is_alive():
            loop.close()


class _Sender:
    def __init__(self, stopping: asyncio.Event) -> None:
        self._stopping = stopping
        self._couriers: dict[int, asyncio.Task[None]] = {}
        self._database = ThreadPoolExecutor(_DATABASE_THREADS, "webhook-database")

    async def run(self) -> None:
        while not self._stopping.is_set():
            with _surviving():
                for partner_id in (
                    set(await self._in_database(queue.partners_with_work)) - self._couriers.keys()
                ):
                    self._couriers[partner_id] = asyncio.create_task(self._serve(partner_id))
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stopping.wait(), LOOK_SECONDS)
        await asyncio.gather(*self._couriers.values())
        self._database.shutdown()

    async def _serve(self, partner_id: int) -> None:
        with _surviving():
            await Courier(partner_id, self._in_database).run(self._stopping)
        del self._couriers[partner_id]

    async def _in_database(self, function: Callable[..., Any], *args: Any) -> Any:
        def call() -> Any:
            try:
                return function(*args)
            finally:
                connection.close()  # Back to the pool, which replaces it if it is broken.

        return await asyncio.get_running_loop().run_in_executor(self._database, call)


@contextmanager
def _surviving() -> Iterator[None]:
    """Whatever was interrupted is still due, and is taken up again."""
    try:
        yield
    except Exception as error:
        if isinstance(error, Refusal) or outage_behind(error):
            logger.info("Webhooks are waiting for the database")
        else:
            logger.exception("Sending webhooks failed")
