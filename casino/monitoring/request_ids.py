"""One id for a request, for its log lines and for the jobs that it queues."""

import re
import secrets
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from typing import Any

from celery import signals

HEADER = b"x-request-id"
_SANE = re.compile(rb"[A-Za-z0-9._-]{1,64}")

current = ContextVar("request_id", default="")


class WithRequestIds:
    """Outside Django, so that streams, early refusals and the access log have the id too."""

    def __init__(self, site: Callable[[Any, Any, Any], Awaitable[None]]) -> None:
        self.site = site

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] != "http":
            return await self.site(scope, receive, send)
        given = dict(scope["headers"]).get(HEADER, b"")
        request_id = given if _SANE.fullmatch(given) else secrets.token_hex(16).encode()
        current.set(request_id.decode())

        def send_with_id(message: dict[str, Any]) -> Any:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], (HEADER, request_id)]
            return send(message)

        return await self.site(scope, receive, send_with_id)


def follow_into_jobs() -> None:
    signals.before_task_publish.connect(_attach)
    signals.task_prerun.connect(_adopt)
    signals.task_postrun.connect(_forget)


def _attach(headers: dict[str, Any], **_: object) -> None:
    headers["request_id"] = current.get()


def _adopt(task: Any, task_id: str, **_: object) -> None:
    """A job that no request queued goes by its own id."""
    task.request.request_id_token = current.set(task.request.get("request_id") or task_id)


def _forget(task: Any, **_: object) -> None:
    current.reset(task.request.request_id_token)
