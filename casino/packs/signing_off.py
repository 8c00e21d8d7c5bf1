"""Finance signs a closed period off, and a second person agrees."""

from datetime import date

from django.db import connection
from django.db.models import QuerySet

from accounts import audit
from accounts.calendar import days
from accounts.controls import approvals
from accounts.core import rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.models import Approval, ClosedDay, Reconciliation, User
from casino.packs.models import SignOff
from casino.reports import actions as reports
from casino.reports.kinds import pack
from casino.seals.models import Seal

SIGN = "packs.add_signoff"
APPROVAL_KIND = "sign_off"
_LOCK = 0x7369_676E << 32

Status = SignOff.Status


@action
def ask(user: User, first_day: date, last_day: date, note: str, despite_differences: bool = False) -> SignOff:
    """Asking again for the same days gives the user's request that is still waiting."""
    rights.require(user, SIGN)
    note = audit.require_reason(note)
    reports.check_period(first_day, last_day)
    pack.require_closed(first_day, last_day)
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_LOCK])
    if other := touching(first_day, last_day).first():
        asked = (first_day, last_day, user.pk, Status.PENDING)
        if (other.first_day, other.last_day, other.requested_by_id, other.status) == asked:
            return other
        message = "A day is signed off only once, and {period} is signed off or waiting to be."
        raise Refusal(Code.WRONG_STATE, message, period=other.period)
    seal = Seal.objects.filter(day=last_day).first()
    if seal is None:
        raise Refusal(Code.WRONG_STATE, "{day} is not sealed yet. Try again in a minute.", day=last_day)
    run = _latest_reconciliation(last_day)
    if run.difference_count and not despite_differences:
        message = "Reconciliation {run} found differences. Read them before you sign off."
        raise Refusal(Code.WRONG_STATE, message, field="despite_differences", run=run.pk)
    sign_off = SignOff.objects.create(
        first_day=first_day,
        last_day=last_day,
        seal=seal.signed.digest,
        reconciliation=run,
        note=note,
        requested_by=user,
        requested_at=days.now(),
    )
    approvals.ask(user, APPROVAL_KIND, sign_off.pk, f"Sign off the books of {sign_off.period}", note)
    return sign_off


def decide(approval: Approval, staff: User, approved: bool) -> None:
    sign_off = SignOff.objects.select_related("reconciliation").get(pk=approval.subject_id)
    if approved:
        _require_unchanged(sign_off)
    sign_off.status = Status.SIGNED if approved else Status.DECLINED
    sign_off.decided_by, sign_off.decided_at = staff, days.now()
    sign_off.save(update_fields=["status", "decided_by", "decided_at"])
    after = {
        "seal": sign_off.seal,
        "reconciliation": sign_off.reconciliation_id,
        "asked_by": str(approval.requested_by),
    }
    # Either event gives the day whose seal covers this row.
    what = "period_signed_off" if approved else "period_sign_off_declined"
    audit.record(staff, what, sign_off, approval.decision_note or sign_off.note, after=after)


def touching(first_day: date, last_day: date) -> QuerySet[SignOff]:
    """The sign-offs that include any of these days, whether signed or waiting, in order."""
    standing = SignOff.objects.exclude(status=Status.DECLINED)
    return standing.filter(first_day__lte=last_day, last_day__gte=first_day).order_by("first_day")


def _latest_reconciliation(day: date) -> Reconciliation:
    closed = ClosedDay.objects.filter(day=day).first()
    run = Reconciliation.latest_finished()
    if closed is None or run is None or run.finished_at is None or run.finished_at < closed.closed_at:
        message = "The books have not been reconciled since {day} closed. Reconcile them first."
        raise Refusal(Code.WRONG_STATE, message, day=day)
    return run


def _require_unchanged(sign_off: SignOff) -> None:
    """Both people must have signed for the same books."""
    run = _latest_reconciliation(sign_off.last_day)
    seal = Seal.objects.filter(day=sign_off.last_day).first()
    is_same_seal = seal and seal.signed.digest == sign_off.seal
    if not is_same_seal or not set(run.differences) <= set(sign_off.reconciliation.differences):
        message = (
            "The books have changed since this was asked for. Decline it, and read the latest reconciliation."
        )
        raise Refusal(Code.WRONG_STATE, message)
