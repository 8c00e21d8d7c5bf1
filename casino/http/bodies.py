"""Reads each request's body on the event loop, so that a huge or slow one never ties up a thread."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.http.cookie import parse_cookie
from django.utils import translation
from django.utils.translation import gettext, gettext_noop

from casino.http import language, launches
from casino.http.errors import explain, is_api, is_htmx
from casino.partners.launches.cookies import TICKET

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

PATIENCE_SECONDS = 15.0
UPLOAD_ROUTES = {"/admin/accounts/playerimport/add/"}
"""Where staff send large files."""
UPLOAD_PATIENCE_SECONDS = 120.0
UPLOADS_AT_ONCE = 8
"""Nobody's login has been checked yet, so the memory that large bodies can take needs a bound."""


class _TooLarge(Exception):
    pass


class WithWholeBodies:
    def __init__(self, site: Callable[[Any, Any, Any], Awaitable[None]]) -> None:
        self.site = site
        self.limit: int = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        self.uploads = 0

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        headers = dict(scope["headers"])
        declared = int(headers.get(b"content-length", 0))
        if not declared and b"transfer-encoding" not in headers:
            return await self.site(scope, receive, send)
        if not _is_upload(scope) or 0 < declared <= self.limit:
            return await self._pass_on(scope, receive, send, declared, self.limit, PATIENCE_SECONDS)
        if self.uploads >= UPLOADS_AT_ONCE:
            detail = gettext_noop("The casino is very busy. Try again in a moment.")
            return await refuse(scope, send, 503, "overloaded", detail)
        self.uploads += 1
        try:
            limit = settings.FILE_UPLOAD_MAX_MEMORY_SIZE
            return await self._pass_on(scope, receive, send, declared, limit, UPLOAD_PATIENCE_SECONDS)
        finally:
            self.uploads -= 1

    async def _pass_on(
        self, scope: Message, receive: Receive, send: Send, declared: int, limit: int, patience: float
    ) -> None:
        try:
            body = await self._read(declared, receive, limit, patience)
        except _TooLarge:
            detail = gettext_noop("The request is too large: the limit is {size} KiB.")
            return await refuse(scope, send, 413, "too_large", detail, size=limit // 1024)
        except TimeoutError:
            detail = gettext_noop("The request took too long to arrive.")
            return await refuse(scope, send, 408, "too_slow", detail)
        if body is None:
            return None
        if not declared:  # Django would take a chunked body for an empty one.
            others = [header for header in scope["headers"] if header[0] != b"content-length"]
            scope = scope | {"headers": [*others, (b"content-length", b"%d" % len(body))]}
        unread = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        return await self.site(scope, replay, send)

    async def _read(self, declared: int, receive: Receive, limit: int, patience: float) -> bytes | None:
        """None if the client hung up. Part of a form must not be used: it could hold a shortened amount."""
        if declared > limit:
            raise _TooLarge
        body = bytearray()
        async with asyncio.timeout(patience):
            while (message := await receive())["type"] == "http.request":
                body += message.get("body", b"")
                if len(body) > limit:
                    raise _TooLarge
                if not message.get("more_body"):
                    return bytes(body)
        return None


def _is_upload(scope: Message) -> bool:
    if scope["method"] != "POST" or scope["path"] not in UPLOAD_ROUTES:
        return False
    cookies = b";".join(value for name, value in scope["headers"] if name == b"cookie")
    return settings.SESSION_COOKIE_NAME in parse_cookie(cookies.decode("latin-1"))


async def refuse(scope: Message, send: Send, status: int, code: str, detail: str, **values: object) -> None:
    """Send the site's usual error response, without Django's help. Mark `detail` with `gettext_noop`."""
    request = bare_request(scope)
    with translation.override(language.of_request(request)):
        response = explain(request, status, code, gettext(detail).format_map(values))
    if status == 408:
        response["Connection"] = "close"
    if status == 429:
        response["Retry-After"] = 5
    if status == 503:
        response["Retry-After"] = 1
    fields = fields_of(response) + framing_fields(request, status)
    await send({"type": "http.response.start", "status": status, "headers": fields})
    await send({"type": "http.response.body", "body": response.content})


class _BareRequest(HttpRequest):
    def __init__(self, scope: Message) -> None:
        super().__init__()
        self.path_info, self._is_secure = scope["path"], scope.get("scheme") == "https"

    def is_secure(self) -> bool:
        return bool(self._is_secure)


def bare_request(scope: Message) -> HttpRequest:
    """Just enough to choose the form and the language of an error, and who may frame it."""
    request, headers = _BareRequest(scope), dict(scope["headers"])
    if b"hx-request" in headers:
        request.META["HTTP_HX_REQUEST"] = "true"
    request.META["HTTP_ACCEPT_LANGUAGE"] = headers.get(b"accept-language", b"").decode("latin-1")
    cookies = headers.get(b"cookie", b"").decode("latin-1")
    if settings.LANGUAGE_COOKIE_NAME in cookies or TICKET in cookies:
        request.COOKIES = parse_cookie(cookies)
        launches.use_own_cookies(request)
    return request


def framing_fields(request: HttpRequest, status: int) -> list[tuple[bytes, bytes]]:
    """Only a whole page can be framed."""
    if is_api(request) or is_htmx(request):
        return []
    return _encoded(launches.headers_for_failure(request, status).items())


def fields_of(response: HttpResponse) -> list[tuple[bytes, bytes]]:
    response["Content-Length"] = len(response.content)
    return _encoded(response.items())


def _encoded(headers: Iterable[tuple[str, str]]) -> list[tuple[bytes, bytes]]:
    return [(name.lower().encode(), value.encode()) for name, value in headers]
