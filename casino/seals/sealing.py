"""Sealing closed days. It finds its work in the database, so it is safe to repeat or run twice."""

import logging
import secrets
from collections.abc import Collection
from datetime import date, datetime, timedelta

from django.conf import settings
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import QuerySet
from django.utils import timezone

from accounts import audit
from accounts.calendar import days
from accounts.core.sql import prepared
from accounts.models import ClosedDay
from casino.seals import copies, format, keys, records
from casino.seals.format import Malformed, Origin, Signed, Statement
from casino.seals.models import Seal

LOCK = 0x6361_7369_6E6F_5EA1
DAYS_AT_ONCE = 31
ON_TIME = timedelta(hours=1)

logger = logging.getLogger(__name__)


class Disputed(Exception):
    """The database's latest seals are not those that this casino made. To build on them would be to vouch for them."""


def seal_due(just_closed: Collection[date] = ()) -> list[date]:
    """Seal the closed days that wait, oldest first, and return them. If they must go on waiting, it logs why."""
    sealed: list[date] = []
    try:
        while batch := _seal_some(just_closed):
            sealed += batch
    except (keys.Unusable, Disputed) as reason:
        # This runs twice a minute, and Needs attention says it all the while.
        logger.log(
            logging.ERROR if just_closed else logging.DEBUG, "Closed days wait to be sealed: %s", reason
        )
    return sealed


def warn_if_keyless() -> None:
    """For a worker as it starts, so that the operator need not wait for a day to close to find out."""
    try:
        if settings.CASINO_SEAL_KEY or not settings.CASINO_LOCAL:  # Otherwise it makes its own.
            keys.current()
    except keys.Unusable as reason:
        logger.warning("This worker cannot seal days or sign packs: %s", reason)


def latest() -> Seal | None:
    return Seal.objects.order_by("day").last()


def waiting(head: Seal | None) -> QuerySet[ClosedDay]:
    return ClosedDay.objects.filter(day__gt=head.day if head else date.min).order_by("day")


def uncopied(key: str) -> list[Seal]:
    """The seals after the latest copy. Raises `Disputed` unless they follow from it and `key` signed the last."""
    copied = max(copies.days(), default=None)
    seals = list(Seal.objects.filter(day__gte=copied or date.min).order_by("day"))
    before = None
    if copied:
        if not seals or seals[0].day != copied or seals[0].signed.to_json() != copies.read(copied):
            raise Disputed(f"the database no longer has the seal that was made of {copied}")
        before = seals.pop(0).signed
    for seal in seals:
        try:
            is_sound = not any(format.faults(seal.signed, before)) and seal.signed.statement.day == seal.day
        except Malformed:
            is_sound = False
        if not is_sound or (seal is seals[-1] and seal.signed.statement.key != key):
            raise Disputed(f"the seal of {seal.day} is not known to be this casino's")
        before = seal.signed
    return seals


@transaction.atomic
def _seal_some(just_closed: Collection[date]) -> list[date]:
    """Nothing can be dated in a closed day, so reading one needs neither a snapshot nor the day gate."""
    if not prepared.rows(f"SELECT pg_try_advisory_xact_lock({LOCK})")[0][0]:
        return []
    head = latest()
    due = list(waiting(head)[:DAYS_AT_ONCE])
    if not due and (head is None or copies.exists(head.day)):
        return []
    key = keys.current()
    # Only what has committed is copied, or a crash would look like a deleted seal.
    for seal in uncopied(format.public_key(key)):
        copies.write(seal.day, seal.signed.to_json())
    if not due:
        return []

    first = head.day + days.ONE_DAY if head else due[0].day
    due = [closed for n, closed in enumerate(due) if (closed.day - first).days == n]
    if not due:
        raise Disputed(f"{first} has no closing record")
    contents = records.contents(format.FORMAT, first, due[-1].day, opens_chain=head is None)
    held = {format.public_key(each): each for each in keys.held()}
    moment, public = days.read(), format.public_key(key)
    before, former_key = (head.signed, head.signed.statement.key) if head else (None, public)
    for closed in due:
        salt = secrets.token_bytes(32)
        statement = Statement(
            format=format.FORMAT,
            day=closed.day,
            previous=before.digest if before else None,
            origin=Origin.CLOSE
            if closed.day in just_closed
            else _origin(before, closed.closed_at, moment.now),
            sealed_at=timezone.now(),  # The signer's own clock, since the database's is its owner's to set.
            key=public,
            currency=moment.house.currency,
            decimals=moment.house.decimals,
            time_zone=moment.house.time_zone,
            day_start=moment.house.day_start.isoformat(),
            sections=contents[closed.day].sections,
            withheld=contents[closed.day].blinded(salt),
        )
        changes_key = former_key != public and closed.day == first
        before = format.sign(statement, key, held.get(former_key) if changes_key else None)
        Seal.objects.create(
            day=closed.day,
            statement=before.text,
            signature=before.signature,
            countersignature=before.countersignature,
            salt=salt,
        )
    if former_key != public:
        reason = "Countersigned by the key before" if former_key in held else "The key before was not at hand"
        audit.record(
            None, "seal_key_changed", f"Seal of {first}", reason, {"key": former_key}, {"key": public}
        )
    return [closed.day for closed in due]


def _origin(before: Signed | None, closed_at: datetime, now: datetime) -> Origin:
    """For a day that another job closed. That may have been an earlier release's, or one that then crashed."""
    is_on_time = now - closed_at < ON_TIME
    if before and before.statement.origin != Origin.UPGRADE:
        return Origin.CLOSE if is_on_time else Origin.LATE
    installed = MigrationRecorder(connection).migration_qs.filter(app="seals", applied__lt=closed_at)
    return Origin.CLOSE if is_on_time and installed.exists() else Origin.UPGRADE
