"""Adds a header to every response, so that a client can tell it from a proxy's own error or holding page."""

from collections.abc import Awaitable, Callable
from typing import Any

HEADER = (b"x-casino-answer", b"1")


class WithAnswerMark:
    """Outside Django, so that streams and early refusals have it too."""

    def __init__(self, site: Callable[[Any, Any, Any], Awaitable[None]]) -> None:
        self.site = site

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        def send_marked(message: dict[str, Any]) -> Any:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], HEADER]
            return send(message)

        await self.site(scope, receive, send_marked)
