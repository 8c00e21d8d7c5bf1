"""Turns a Django answer into a stream.

A request for events passes through Django like any other, so that hosts, logins and rights are checked in one
place. A view that agrees names the subject in a header, and this takes over from there.
"""

import asyncio
import random
import signal
import threading
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from types import FrameType
from typing import Any

from django.utils.translation import gettext_noop

from accounts.core import counters
from baccarat.views.events import SUBJECT_HEADER, SUBJECTS_HEADER, VIEWER_HEADER, Subject
from casino.http.bodies import Message, Receive, Send, refuse
from casino.http.live.hub import Hub
from casino.http.live.outbox import Outbox, Viewer, frame

# A browser reconnects by itself, and its login is then checked again.
LIFE_SECONDS = (240, 300)
# These limits protect one process's sockets and memory. An address gets more, since visitors may share it.
# A shared stream counts once for each of its subjects.
STREAMS_PER_USER = 32
STREAMS_PER_ADDRESS = 512
_SUBJECT, _SUBJECTS, _VIEWER = (
    name.lower().encode() for name in (SUBJECT_HEADER, SUBJECTS_HEADER, VIEWER_HEADER)
)
_REFUSED = frame("refused", "")


class WithLiveEvents:
    def __init__(self, site: Callable[[Any, Any, Any], Awaitable[None]]) -> None:
        self.site = site
        self._streams: Counter[str] = Counter()

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            with counters.publishing():
                await _run_hub(scope, receive, send)
        elif scope["path"].endswith("/events/"):
            await self._offer_stream(scope, receive, send)
        else:
            await self.site(scope, receive, send)

    async def _offer_stream(self, scope: Message, receive: Receive, send: Send) -> None:
        answer: list[Message] = []

        async def keep(message: Message) -> None:
            answer.append(message)

        await self.site(scope, receive, keep)
        headers = dict(answer[0]["headers"]) if answer else {}
        if _VIEWER not in headers:
            for message in answer:
                await send(message)
            return
        subjects = _take_subjects(headers)
        user = headers.pop(_VIEWER).decode()
        viewer = f"user {user}" if user else f"address {(scope.get('client') or [''])[0]}"
        if self._streams[viewer] + len(subjects) > (STREAMS_PER_USER if user else STREAMS_PER_ADDRESS):
            detail = gettext_noop("Too many live pages are open. Close some.")
            await refuse(scope, send, 429, "too_many_streams", detail)
            return
        headers.pop(b"content-length", None)
        hub: Hub = scope["state"]["hub"]
        self._streams[viewer] += len(subjects)
        try:
            await send(answer[0] | {"headers": list(headers.items())})
            await _stream(hub, subjects, int(user) if user else None, receive, send)
        finally:
            self._streams[viewer] -= len(subjects)
            if not self._streams[viewer]:
                del self._streams[viewer]
        await send({"type": "http.response.body"})


def _take_subjects(headers: dict[bytes, bytes]) -> dict[bytes, Subject | None]:
    """Each subject, keyed by the prefix of its events. On a shared stream that is an `id:` line."""
    if _SUBJECT in headers:
        return {b"": Subject.read(headers.pop(_SUBJECT).decode())}
    named = enumerate(headers.pop(_SUBJECTS).decode().split(","))
    return {b"id: %d\n" % place: Subject.read(name) if name else None for place, name in named}


async def _stream(
    hub: Hub, subjects: dict[bytes, Subject | None], user_id: int | None, receive: Receive, send: Send
) -> None:
    refusals = [label + _REFUSED for label, subject in subjects.items() if not subject]
    await _write(send, b"".join([b"retry: 1000\n\n", *refusals]))
    if not any(subjects.values()):
        return
    with hub.outbox() as outbox, ExitStack() as stack:
        for label, subject in subjects.items():
            if subject:
                stack.enter_context(hub.watching(subject, Viewer(outbox, label, user_id)))
        stack.callback(asyncio.create_task(_close_on_disconnection(receive, outbox)).cancel)
        # A timeout, since it must also end a write to a viewer who has stopped reading.
        with suppress(TimeoutError):
            async with asyncio.timeout(random.uniform(*LIFE_SECONDS)):
                while data := await outbox.take():
                    await _write(send, data)


async def _write(send: Send, data: bytes) -> None:
    await send({"type": "http.response.body", "body": data, "more_body": True})


async def _close_on_disconnection(receive: Receive, outbox: Outbox) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    outbox.close()


async def _run_hub(scope: Message, receive: Receive, send: Send) -> None:
    await receive()
    hub = scope["state"]["hub"] = Hub()
    if threading.current_thread() is threading.main_thread():
        for stopping in (signal.SIGINT, signal.SIGTERM):
            _also_on(stopping, hub.end_streams)
    await send({"type": "lifespan.startup.complete"})
    await receive()
    await hub.close()
    await send({"type": "lifespan.shutdown.complete"})


def _also_on(stopping: signal.Signals, callback: Callable[[], None]) -> None:
    """End streams on the signal itself: uvicorn waits for open connections before it announces a shutdown."""
    loop, servers_own = asyncio.get_running_loop(), signal.getsignal(stopping)

    def handle(number: int, frame: FrameType | None) -> None:
        loop.call_soon_threadsafe(callback)
        if callable(servers_own):
            servers_own(number, frame)

    signal.signal(stopping, handle)
