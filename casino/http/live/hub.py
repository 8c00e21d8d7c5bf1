"""A process's live pages: their topics, their streams, and the threads that read the database for them."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import Context
from functools import partial
from typing import Any, TypeVar

from django.db import connection

from baccarat.rounds import announcements
from baccarat.views import events, pulse
from casino.http.live.listener import Listener
from casino.http.live.outbox import Outbox, Turns, Viewer
from casino.http.live.players import Players
from casino.http.live.topic import Topic

T = TypeVar("T")


class Hub:
    def __init__(self) -> None:
        self._topics: dict[events.Subject, Topic] = {}
        self._outboxes: set[Outbox] = set()
        self._turns = Turns()
        # Its own threads, so that a result never queues behind the requests of a busy site.
        self._threads = ThreadPoolExecutor(2, "live")
        self._players = Players(partial(self._in_thread, pulse.Stamps().read))
        self._tasks: list[asyncio.Task[None]] = []
        self._is_ending = False

    @contextmanager
    def outbox(self) -> Iterator[Outbox]:
        outbox = Outbox(self._turns)
        if self._is_ending:
            outbox.close()
        self._outboxes.add(outbox)
        try:
            yield outbox
        finally:
            self._outboxes.remove(outbox)

    @contextmanager
    def watching(self, subject: events.Subject, viewer: Viewer) -> Iterator[None]:
        if not self._tasks:
            listener = Listener(self._hear, self._refresh_all, partial(self._in_thread, announcements.echo))
            # In a context of their own, or their log lines would carry the id of the first viewer's request.
            self._tasks = [
                asyncio.create_task(each.run(), context=Context()) for each in (listener, self._players)
            ]
        if subject not in self._topics:
            self._topics[subject] = Topic(
                partial(self._in_thread, events.render, subject),
                partial(self._in_thread, events.attend, subject),
                self._count_viewers,
            )
        topic = self._topics[subject]
        topic.add(viewer)
        if subject.is_for_players:
            self._players.add(viewer)
        try:
            yield
        finally:
            self._players.discard(viewer)
            topic.viewers.remove(viewer)
            if not topic.viewers:
                self._topics.pop(subject).close()

    def end_streams(self) -> None:
        self._is_ending = True
        for outbox in self._outboxes:
            outbox.close()

    async def close(self) -> None:
        self.end_streams()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await asyncio.to_thread(self._threads.shutdown)

    def _count_viewers(self) -> int:
        return sum(len(topic.viewers) for topic in self._topics.values())

    def _refresh_all(self) -> None:
        for topic in self._topics.values():
            topic.refresh()

    def _hear(self, payload: str) -> None:
        number, _, weight = payload.partition(" ")
        table_id, minor = int(number), weight == announcements.MINOR
        for subject, topic in self._topics.items():
            if subject.table_id == table_id:
                topic.refresh(minor=minor)
            elif subject.table_id is None:  # The lobby shows no stakes, but a bet may start a countdown.
                topic.refresh(minor=True)

    async def _in_thread(self, work: Callable[..., T], *arguments: Any) -> T:
        def run() -> T:
            try:
                return work(*arguments)
            finally:
                connection.close()

        return await asyncio.get_running_loop().run_in_executor(self._threads, run)
