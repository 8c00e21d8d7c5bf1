"""One request, on its way from the event loop to a thread and back."""

import asyncio
import contextvars
import logging
import threading
import time
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from django.utils import translation

from casino.http import language
from casino.http.bodies import Message, bare_request, fields_of, framing_fields
from casino.http.errors import server_error
from casino.http.lanes.environ import environ_of
from casino.http.lanes.spool import Spool

Django = Callable[[dict[str, Any], Any], Iterable[bytes]]

# A streamed answer up to this size is kept in memory. Static files are smaller.
IN_MEMORY_BYTES = 512 * 1024

logger = logging.getLogger(__name__)


class Answer(NamedTuple):
    status: int
    headers: list[tuple[bytes, bytes]]
    body: bytes
    rest: Spool | None = None


_FAILED = Answer(500, [(b"content-type", b"text/plain")], b"Internal Server Error")


class Job:
    """Made on the event loop once the whole body has come. It is either begun or dropped, never both."""

    def __init__(self, scope: Message, body: bytes, longest_wait: float) -> None:
        self.arrived: float = scope.get("casino.arrived") or time.monotonic()
        self.scope = scope
        self.has_left = False
        self._body = body
        self._expires = self.arrived + longest_wait
        self._context = contextvars.copy_context()
        self._loop = asyncio.get_running_loop()
        self._claim = threading.Lock()
        # None means that the job was dropped.
        self.answer: asyncio.Future[Answer | None] = self._loop.create_future()

    @property
    def is_wanted(self) -> bool:
        return not self.has_left and time.monotonic() < self._expires

    def drop(self) -> None:
        """See that it is never begun. This does nothing to a job that has been."""
        if self._claim.acquire(blocking=False):
            self._hand_over(None)

    def run(self, django: Django) -> None:
        """Answer the request on this thread or greenlet, unless it is no longer wanted. Errors are logged."""
        if not self.is_wanted:
            self.drop()
        elif self._claim.acquire(blocking=False):
            self._context.run(self._run, django)

    def _run(self, django: Django) -> None:
        try:
            self._call(django)
        except Exception:  # Django catches a view's errors, but not those of a download that it streams.
            logger.exception("An answer broke off: %s", self.scope["path"])
            self._hand_over(self._failure())
        except BaseException:
            self._hand_over(_FAILED)
            raise

    def _failure(self) -> Answer:
        try:
            request = bare_request(self.scope)
            with translation.override(language.of_request(request)):
                response = server_error(request)
        except Exception:  # The thread must live on even if the error page is what fails.
            return _FAILED
        fields = fields_of(response) + framing_fields(request, response.status_code)
        return Answer(response.status_code, fields, response.content)

    def _call(self, django: Django) -> None:
        status, headers = 0, list[tuple[bytes, bytes]]()

        def start_response(line: str, fields: list[tuple[str, str]], exc_info: object = None) -> None:
            nonlocal status, headers
            status = int(line[:3])
            headers = [(name.lower().encode(), value.strip().encode("latin-1")) for name, value in fields]

        environ = environ_of(self.scope, self._body)
        environ["casino.arrived"] = self.arrived
        response = django(environ, start_response)
        try:
            chunks, body = iter(response), bytearray()
            for chunk in chunks:
                body += chunk
                if len(body) > IN_MEMORY_BYTES and getattr(response, "streaming", True):
                    rest = Spool(self._loop)
                    self._hand_over(Answer(status, headers, bytes(body), rest))
                    rest.fill(chunks)
                    return
            self._hand_over(Answer(status, headers, bytes(body)))
        finally:
            if close := getattr(response, "close", None):
                close()

    def _hand_over(self, answer: Answer | None) -> None:
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._settle, answer)

    def _settle(self, answer: Answer | None) -> None:
        if not self.answer.done():
            self.answer.set_result(answer)
        elif answer and answer.rest:
            answer.rest.close()
