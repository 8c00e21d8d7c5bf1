"""The job that raises alerts. It only reads play and cash, and is safe to kill or to run twice at once."""

import logging
import math
import time
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import partial

from django.db import OperationalError

from accounts.calendar import days
from accounts.core.refusals import Refusal
from accounts.core.sql import ids
from accounts.models import CashMovement
from baccarat.models import Round
from casino.risk import following, lease, looks, raising
from casino.risk.detectors import same_person
from casino.risk.detectors.finding import RECENT
from casino.risk.models import Look, Progress, Thresholds

logger = logging.getLogger(__name__)

STALLED_AFTER = timedelta(minutes=5)


def run(seconds: float = math.inf) -> bool:
    """Begin no new step after this long. Returns whether nothing is left to do."""
    try:
        with lease.take() as progress:
            if progress is None:
                return False
            is_done = _Run(progress).work(seconds)
            lease.renew(progress, ran_at=days.now())
            return is_done
    except lease.LeaseLostError:
        return False


def stalled_since(now: datetime) -> datetime | None:
    """When it last ran, if that is so long ago that a lack of alerts says nothing."""
    return Progress.objects.filter(ran_at__lt=now - STALLED_AFTER).values_list("ran_at", flat=True).first()


class _Run:
    def __init__(self, progress: Progress) -> None:
        self.progress, self.limits, self.moment = progress, Thresholds.current(), days.read()
        self.since = self.moment.day - RECENT
        self.failed: set[tuple[int, str]] = set()

    def work(self, seconds: float) -> bool:
        progress, today = self.progress, self.moment.day
        last_round = ids.last_safe(Round)
        if progress.last_round is None:
            if last_round is None or (last_movement := ids.last_safe(CashMovement)) is None:
                return False
            following.begin(progress, today, last_round, last_movement)
        following.follow_thresholds(progress, self.limits, self.since)
        following.follow_movements(progress)
        following.follow_changes(progress, today)
        started, is_done = time.monotonic(), last_round is not None
        # Each part has a share of the time, and what the earlier ones left, so that none can starve another.
        parts = [
            self._examine(Look.Topic.MONEY),
            self._match(),
            self._screen(last_round or 0),
            self._examine(),
        ]
        for number, steps in enumerate(parts, 1):
            is_done &= _until(started + seconds * number / len(parts), steps)
        return _until(started + seconds, self._examine(can_wait=True)) and is_done and not self.failed

    def _match(self) -> Iterator[None]:
        for finding in same_person.search(self.moment.now):
            lease.renew(self.progress)
            raising.report(finding)
            yield

    def _screen(self, last_round: int) -> Iterator[None]:
        while not following.follow_play(self.progress, last_round, self.limits, self.since):
            yield

    def _examine(self, topic: str | None = None, *, can_wait: bool = False) -> Iterator[None]:
        for look in iter(partial(looks.next_in_turn, topic=topic, can_wait=can_wait), None):
            if (look.player_id, look.topic) in self.failed:
                return
            try:
                looks.take(look, self.progress, self.limits, self.since)
            except (Refusal, OperationalError, lease.LeaseLostError):
                raise
            except Exception:  # One record that cannot be read must not blind the job to all the others.
                logger.exception("Examination %s failed, and will be tried again", look.pk)
                self.failed.add((look.player_id, look.topic))
                looks.put_off(look, self.progress)
            yield


def _until(deadline: float, steps: Iterator[None]) -> bool:
    """Take one step at least. Returns whether they were all taken."""
    return all(time.monotonic() < deadline for _ in steps)
