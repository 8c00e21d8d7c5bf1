"""One run of the job at a time. A lease lapses by itself, so a dead or frozen worker holds nothing up for long."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db.models import Q

from accounts.calendar import days
from accounts.core.actions import action
from casino.risk.models import Progress

TERM = timedelta(seconds=30)


class LeaseLostError(Exception):
    """Another run has taken over, and will do this one's work again."""


@contextmanager
def take() -> Iterator[Progress | None]:
    """The job's progress, or None if another run has it."""
    holder = uuid.uuid4()
    progress = _acquire(holder)
    try:
        yield progress
    finally:
        if progress:
            Progress.objects.filter(holder=holder).update(holder=None, held_until=None)


@action
def _acquire(holder: uuid.UUID) -> Progress | None:
    Progress.objects.bulk_create([Progress()], ignore_conflicts=True)
    now = days.now()
    # A lease that ends too far ahead was taken before the clock was set back.
    free = Progress.objects.filter(Q(holder=None) | ~Q(held_until__range=(now, now + 2 * TERM)))
    return Progress.objects.get() if free.update(holder=holder, held_until=now + TERM) else None


def renew(progress: Progress, **changes: object) -> None:
    """Call it first in each transaction that writes the job's state, which then commits only for the holder."""
    if not Progress.objects.filter(holder=progress.holder).update(held_until=days.now() + TERM, **changes):
        raise LeaseLostError
    for name, value in changes.items():
        setattr(progress, name, value)
