"""Running the requests that are waiting as one group, so that they share their statements and their commit.

A `Group` runs each request in a greenlet on one thread, through ordinary Django. A request runs until it calls
`together`, and is suspended there. When all have stopped, the group does that work once for all of them, and each
goes on with its own result. Nothing else suspends a request but `set_aside`, and neither does so in a transaction.

Outside a group, as in a command or on an ordinary thread, both simply do the work at once.
"""

import heapq
import itertools
import logging
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial, update_wrapper
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from greenlet import getcurrent, greenlet

from accounts.core.refusals import Code, Refusal
from accounts.core.sql.outages import outage_behind

logger = logging.getLogger(__name__)

T = TypeVar("T")
R = TypeVar("R")
Work = Callable[[Sequence[T]], Sequence[R | Exception]]
"""Gives one result for each item, in order. An exception among them is raised in its own request."""

PATIENCE_SECONDS = 3.0
"""How long a request goes on trying for a lock. It is the same as the database's lock timeout."""
FIRST_PAUSE_SECONDS = 0.004
LONGEST_PAUSE_SECONDS = 0.1
MOST_SET_ASIDE = 2000

_thread = threading.local()


class _Request(greenlet):
    group: "Group"
    number: int
    is_retrying = False


class Group:
    """It belongs to the thread that made it."""

    def __init__(self) -> None:
        self._numbers = itertools.count()
        self._asked: dict[tuple[bool, Work[Any, Any]], list[tuple[int, _Request, Any]]] = {}
        self._set_aside: list[tuple[float, int, _Request]] = []

    def seconds_until_retry(self) -> float | None:
        return max(self._set_aside[0][0] - time.monotonic(), 0) if self._set_aside else None

    def run(self, requests: Iterable[Callable[[], object]]) -> None:
        """Run these, and those due another try, until each has ended or is set aside."""
        _thread.runs_group = True
        try:
            self._run(requests)
        finally:
            _thread.runs_group = False

    def _run(self, requests: Iterable[Callable[[], object]]) -> None:
        for call in requests:
            request = _Request(call)
            request.group, request.number = self, next(self._numbers)
            _resume(request)
        now = time.monotonic()
        while self._set_aside and self._set_aside[0][0] < now:
            _resume(heapq.heappop(self._set_aside)[2])
        while self._asked:
            last, work = min(self._asked, key=lambda asked: asked[0])
            _, waiting, items = zip(*sorted(self._asked.pop((last, work))), strict=True)
            for request, result in zip(waiting, each_or_all(work, items), strict=True):
                _resume(request, result)


def _resume(request: _Request, *result: object) -> None:
    try:
        request.switch(*result)
    except Exception:
        logger.exception("A request in a group failed")


def each_or_all(work: Work[T, R], items: Sequence[T]) -> Sequence[R | Exception]:
    """Do the work for all the items. If that fails, do it for each alone, so that one cannot sink the rest."""
    try:
        return work(items)
    except Exception as error:
        if len(items) == 1:
            return [error]
        logger.warning(
            "A group of %d failed with %s, so each is tried alone", len(items), type(error).__name__
        )
    results: list[R | Exception] = []
    for item in items:
        # With the database gone, every further try would only wait for it.
        is_down = results and isinstance(results[-1], Exception) and outage_behind(results[-1])
        results += results[-1:] if is_down else each_or_all(work, [item])
    return results


def _current() -> _Request | None:
    request = getcurrent()
    # The group's requests share one connection, so none may be suspended with a transaction open.
    return (
        request if type(request) is _Request and not connections[DEFAULT_DB_ALIAS].in_atomic_block else None
    )


def is_in_group() -> bool:
    return _current() is not None


def is_on_group_thread() -> bool:
    """True in a group's requests and in its shared work, inside a transaction too."""
    return getattr(_thread, "runs_group", False)


def together(work: Work[T, R], item: T, *, last: bool = False) -> R:
    """This item's result. Work that is `last` waits until no request of the group is still on its way to it."""
    if request := _current():
        request.group._asked.setdefault((last, work), []).append((request.number, request, item))
        result: R | Exception = _suspend(request)
    else:
        (result,) = work([item])
    if isinstance(result, Exception):
        raise result
    return result


def gathered(work: Callable[[Sequence[T]], Sequence[R]]) -> Callable[[T], R]:
    """Turn a read of many items into a read of one, which a group does for all its requests at once."""
    return update_wrapper(partial(together, work), work)


def until_free(attempt: Callable[[], R], is_free: Callable[[], bool] = lambda: True) -> R:
    """While the attempt is refused as `busy`, set the request aside and let the others go on.

    `is_free` is a cheap test of whether another attempt is worth making. Of nested calls, only the outer one retries.
    """
    request = _current()
    if request is None or request.is_retrying:
        return attempt()
    pause, give_up_at = FIRST_PAUSE_SECONDS, time.monotonic() + PATIENCE_SECONDS
    request.is_retrying = True
    try:
        while True:
            try:
                return attempt()
            except Refusal as refusal:
                if refusal.code != Code.BUSY:
                    raise
                while True:
                    if time.monotonic() >= give_up_at or len(request.group._set_aside) >= MOST_SET_ASIDE:
                        raise
                    set_aside(pause)
                    pause = min(2 * pause, LONGEST_PAUSE_SECONDS)
                    if is_free():
                        break
    finally:
        request.is_retrying = False


def set_aside(seconds: float = 0) -> None:
    """Go on in a later run of the group, within this long. Requests that wait alike come back together."""
    if request := _current():
        now = time.monotonic()
        due = (now // seconds + 1) * seconds if seconds else now
        heapq.heappush(request.group._set_aside, (due, request.number, request))
        _suspend(request)


def _suspend(request: _Request) -> Any:
    assert request.parent is not None
    return request.parent.switch()
