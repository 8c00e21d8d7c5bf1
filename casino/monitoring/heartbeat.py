"""A sign of life from the processes that answer no requests: a file that their main loop keeps fresh."""

import logging
import time
from pathlib import Path
from typing import Any

from celery.beat import Scheduler
from django.conf import settings

SECONDS = 5

logger = logging.getLogger(__name__)


class Heartbeat:
    def __init__(self) -> None:
        self._next_at = 0.0

    def __call__(self) -> None:
        if not settings.CASINO_HEARTBEAT_FILE or time.monotonic() < self._next_at:
            return
        self._next_at = time.monotonic() + SECONDS
        try:
            Path(settings.CASINO_HEARTBEAT_FILE).touch()
        except OSError as error:
            logger.warning("CASINO_HEARTBEAT_FILE cannot be written: %s", error.strerror)


beat = Heartbeat()


def follow_worker(sender: Any, **_: object) -> None:
    """Beat from the loop that reads the broker. The timer's own thread would go on while that loop is stuck."""
    sender.timer.call_repeatedly(1, sender.call_soon, (beat,))


class BeatingScheduler(Scheduler):
    def tick(self, *args: Any, **kwargs: Any) -> Any:
        beat()
        return super().tick(*args, **kwargs)  # type: ignore[no-untyped-call]
