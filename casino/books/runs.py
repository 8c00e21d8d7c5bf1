"""Asking for reconciliations, running them and keeping what they found."""

import logging
from collections.abc import Callable, Sequence
from datetime import date, timedelta

from django.db import transaction
from django.db.models import Model

from accounts import audit
from accounts.calendar import days
from accounts.core import rights
from accounts.core.actions import action
from accounts.core.sql.snapshots import snapshot
from accounts.models import Entry, Reconciliation, User, Wallet
from baccarat.models import Bet, Round, Shoe
from casino.books import alarm
from casino.books.differences import Difference
from casino.books.reconciliation import differences
from casino.seals import copies, sealing

START = "accounts.add_reconciliation"
FULL_CHECK_EVERY = timedelta(days=7)

Origin = Reconciliation.Origin

# Programs may read these names in the command's output, so they do not follow the back office's.
_COUNTED: dict[str, type[Model]] = {
    "wallets": Wallet,
    "entries": Entry,
    "bets": Bet,
    "rounds": Round,
    "shoes": Shoe,
}
_DATED_BY = {"entries": "gaming_day", "bets": "settled_day", "rounds": "settled_day"}

logger = logging.getLogger(__name__)


@action
def request(user: User) -> Reconciliation:
    """Queue a run for the worker. Asking again gives the user's run that has not finished."""
    rights.require(user, START)
    User.objects.select_for_update(no_key=True).get(pk=user.pk)  # A second click waits here for the first.
    if waiting := Reconciliation.objects.filter(requested_by=user, finished_at=None).first():
        return waiting
    run = _new(Origin.STAFF, user)
    run.save()
    audit.record(user, "reconciliation_requested", run)
    return run


def request_daily() -> None:
    run = _new(Origin.DAILY)
    if not Reconciliation.objects.filter(origin=Origin.DAILY, gaming_day=run.gaming_day).exists():
        Reconciliation.objects.bulk_create([run], ignore_conflicts=True)


def run_next() -> Reconciliation | None:
    """Do the oldest waiting run. Its row stays locked meanwhile, so if the worker dies it just waits again."""
    waiting = Reconciliation.objects.filter(finished_at=None).order_by("pk")
    if not waiting.exists():
        return None
    copied = copies.days_if_readable()
    with snapshot(read_only=False):
        run = waiting.select_for_update(no_key=True, skip_locked=True).first()
        if run is None:
            return None
        try:
            with transaction.atomic():
                run.since = _start_of_daily(run) if run.origin == Origin.DAILY else None
                _check(run, copied, lambda difference: None)
        except Exception as error:
            logger.exception("%s could not be completed", run)
            # Only the type: the message might quote a card or a seed.
            problem = f"stopped at an error ({type(error).__name__}); the worker's log has the details"
            run.differences.append(str(Difference("The check", problem)))
            run.difference_count += 1
        return _finish(run)


def run_now(tell: Callable[[Difference], object]) -> Reconciliation:
    """For the command. `tell` is called with every difference, even those that are too many to store."""
    run, copied = _new(Origin.COMMAND), copies.days_if_readable()
    with snapshot():
        _check(run, copied, tell)
    return _finish(run)


def _start_of_daily(run: Reconciliation) -> date | None:
    """The last sealed day, or an earlier one if no run has seen it whole. None asks for a full check.

    After a run that failed, a short one might pass and so clear the alarm with nothing mended.
    """
    last, head = Reconciliation.latest_finished(), sealing.latest()
    full = Reconciliation.objects.filter(since=None, gaming_day__gt=run.gaming_day - FULL_CHECK_EVERY)
    if not last or last.difference_count or not head or not full.exclude(finished_at=None).exists():
        return None
    return min(head.day, last.gaming_day)


def _new(origin: str, user: User | None = None) -> Reconciliation:
    now = days.now()
    return Reconciliation(origin=origin, requested_by=user, requested_at=now, gaming_day=days.day_of(now))


def _check(run: Reconciliation, copied: Sequence[date] | None, tell: Callable[[Difference], object]) -> None:
    for difference in differences(copied, run.since or date.min):
        tell(difference)
        run.difference_count += 1
        if len(run.differences) < Reconciliation.MAX_KEPT:
            run.differences.append(str(difference))
    counted = {name: model._default_manager.all() for name, model in _COUNTED.items()}
    if run.since:
        counted = {
            name: counted[name].filter(**{f"{day}__gte": run.since}) for name, day in _DATED_BY.items()
        }
    run.checked = ", ".join(f"{name} {rows.count():,}" for name, rows in counted.items())


@transaction.atomic
def _finish(run: Reconciliation) -> Reconciliation:
    run.finished_at = days.now()
    run.save()
    alarm.queue(run)
    return run
