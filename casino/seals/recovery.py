"""After the database has rightly gone back in time. Only an operator can say that it has, never the database."""

from collections.abc import Mapping
from datetime import date
from hashlib import sha256

from accounts import audit
from accounts.core.actions import action
from accounts.core.sql import prepared
from casino.seals import copies, format, sealing
from casino.seals.format import Malformed, Signed
from casino.seals.models import Seal


def after_restore(in_backup: Mapping[date, bytes]) -> None:
    """Put the backup's copies in place, and set aside those of seals that were made after it.

    No copy is made from the database, so a seal that was forged or deleted before the backup is still found out.
    """
    head, here = sealing.latest(), copies.days()
    through = head.day if head else date.min
    others = [
        day for day in here if (copies.read(day) != in_backup[day] if day in in_backup else day > through)
    ]
    if others:
        audit.record(None, "seals_set_aside", "Seals", "An earlier backup was restored", _digests(others))
    for day in others:
        copies.set_aside(day)
    for day in sorted(in_backup.keys() - set(here).difference(others)):
        copies.write(day, in_backup[day])


@action
def accept(reason: str) -> list[date]:
    """Take the database's chain as the true one, whichever keys signed it. Returns the days of the copies set aside."""
    reason = audit.require_reason(reason)
    prepared.rows(f"SELECT pg_advisory_xact_lock({sealing.LOCK})")
    chain: dict[date, Signed] = {}
    before = None
    for seal in Seal.objects.order_by("day"):
        try:
            problem = next(format.faults(seal.signed, before), "")
        except Malformed as error:
            problem = str(error)
        if problem:
            raise sealing.Disputed(f"Day {seal.day}: {problem}")
        before = chain[seal.day] = seal.signed
    # Storage may be slow, and nothing waits for this transaction until it records its event.
    prepared.rows("SELECT set_config('idle_in_transaction_session_timeout', '0', true)")
    copied = set(copies.days())
    others = sorted(day for day in copied if day not in chain or copies.read(day) != chain[day].to_json())
    lost = _digests(others)
    for day in others:
        copies.set_aside(day)
    for day in sorted(chain.keys() - copied.difference(others)):
        copies.write(day, chain[day].to_json())
    audit.record(None, "seals_accepted", "Seals", reason, lost, {"latest": before.digest if before else None})
    return others


def _digests(days: list[date]) -> dict[str, str]:
    found = {}
    for day in days:
        data = copies.read(day)
        try:
            found[str(day)] = Signed.from_json(data).digest
        except Malformed:
            found[str(day)] = f"an unreadable file with SHA-256 {sha256(data).hexdigest()}"
    return found
