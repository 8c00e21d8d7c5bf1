"""A process's topics, and its one LISTEN connection."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

import psycopg
from django.db import connection

from baccarat.rounds import announcements
from baccarat.views import events
from casino.http.live.topic import RETRY_SECONDS, Topic

logger = logging.getLogger(__name__)

T = TypeVar("T")


class Hub:
    def __init__(self) -> None:
        self.closing = asyncio.Event()
        self._topics: dict[events.Subject, Topic] = {}
        # Its own threads, so that a result never queues behind the requests of a busy site.
        self._renderers = ThreadPoolExecutor(2, "live")
        self._listener: asyncio.Task[None] | None = None

    @contextmanager
    def watching(self, subject: events.Subject) -> Iterator[Topic]:
        self._listener = self._listener or asyncio.create_task(self._listen())
        if subject not in self._topics:
            self._topics[subject] = Topic(
                partial(self._in_thread, events.render, subject),
                partial(self._in_thread, events.attend, subject),
            )
        topic = self._topics[subject]
        topic.viewers += 1
        try:
            yield topic
        finally:
            topic.viewers -= 1
            if not topic.viewers:
                self._topics.pop(subject).close()

    async def close(self) -> None:
        self.closing.set()
        if self._listener:
            self._listener.cancel()
            await asyncio.wait([self._listener])
        await asyncio.to_thread(self._renderers.shutdown)

    async def _listen(self) -> None:
        given = connection.get_connection_params()
        parameters = {name: given[name] for name in given.keys() - {"context", "cursor_factory"}}
        while True:
            try:
                async with await psycopg.AsyncConnection.connect(**parameters, autocommit=True) as listener:
                    await listener.execute(f"LISTEN {announcements.CHANNEL}")
                    for topic in self._topics.values():  # They may have missed something meanwhile.
                        topic.refresh()
                    async for notice in listener.notifies():
                        self._hear(notice.payload)
            except psycopg.Error as error:
                logger.warning("Live events lost the database: %s", type(error).__name__)
                await asyncio.sleep(RETRY_SECONDS)

    def _hear(self, payload: str) -> None:
        table_id, _, weight = payload.partition(" ")
        minor = weight == announcements.MINOR
        for subject, topic in self._topics.items():
            if subject.table_id == int(table_id):
                topic.refresh(minor=minor)
            elif subject.table_id is None and not minor:  # The lobby shows every table, but no stakes.
                topic.refresh(minor=True)

    async def _in_thread(self, work: Callable[[events.Subject], T], subject: events.Subject) -> T:
        def run() -> T:
            try:
                return work(subject)
            finally:
                connection.close()

        return await asyncio.get_running_loop().run_in_executor(self._renderers, run)
