"""Approvals: one member of staff asks for something, and another decides.

Each app registers its kinds of approval in its `AppConfig.ready`. An approval's row is locked straight after the
idempotency key, before any table or wallet.
"""

from collections.abc import Callable

from django.core.exceptions import ImproperlyConfigured
from django.db.models import QuerySet

from accounts import audit
from accounts.calendar import days
from accounts.core import rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.models import Approval, User

Status = Approval.Status
Decider = Callable[[Approval, User, bool], None]
"""Acts on a decision. It takes the approval, who decided, and whether they approved."""

_AUDIT_ACTIONS = {Status.APPROVED: "approval_approved", Status.DECLINED: "approval_declined"}
_deciders: dict[str, Decider] = {}


def register(kind: str, decide: Decider) -> None:
    if _deciders.setdefault(kind, decide) is not decide:
        raise ImproperlyConfigured(f"Two apps have registered the kind of approval {kind!r}.")


def pending(kind: str, subject_id: int) -> Approval | None:
    return _waiting(kind, subject_id).select_related("requested_by").first()


def lock_pending(kind: str, subject_id: int, *, skip_locked: bool = False) -> Approval | None:
    return _waiting(kind, subject_id).select_for_update(no_key=True, skip_locked=skip_locked).first()


def ask(staff: User, kind: str, subject_id: int, summary: str, reason: str) -> Approval:
    """The caller holds the subject's lock. Asking again gives the request that is already waiting."""
    approval, is_new = Approval.objects.get_or_create(
        kind=kind,
        subject_id=subject_id,
        status=Status.PENDING,
        defaults={"summary": summary, "reason": reason, "requested_by": staff, "requested_at": days.now()},
    )
    if is_new:
        audit.record(staff, "approval_requested", approval, reason)
    return approval


@action
def approve(staff: User, approval_id: int) -> Approval:
    rights.require(staff, "accounts.change_approval")
    approval = lock(approval_id)
    if approval.requested_by_id == staff.pk:
        raise own_request()
    return _decide(approval, staff, Status.APPROVED, "")


@action
def decline(staff: User, approval_id: int, reason: str) -> Approval:
    """Whoever asked may also withdraw their own request this way."""
    approval = lock(approval_id)
    if approval.requested_by_id != staff.pk:
        rights.require(staff, "accounts.change_approval")
    return _decide(approval, staff, Status.DECLINED, audit.require_reason(reason))


def record_decision(approval: Approval, staff: User, status: Approval.Status, note: str = "") -> None:
    approval.status, approval.decided_by, approval.decision_note = status, staff, note
    approval.decided_at = days.now()
    approval.save()
    before, after = {"status": Status.PENDING}, {"status": status, "asked_by": str(approval.requested_by)}
    audit.record(staff, _AUDIT_ACTIONS[status], approval, note or approval.reason, before, after)


def lock(approval_id: int) -> Approval:
    approval = Approval.objects.select_for_update(no_key=True).filter(pk=approval_id).first()
    if approval is None:
        raise Refusal(Code.NOT_FOUND, "There is no such approval.")
    return approval


def _waiting(kind: str, subject_id: int) -> QuerySet[Approval]:
    return Approval.objects.filter(kind=kind, subject_id=subject_id, status=Status.PENDING)


def _decide(approval: Approval, staff: User, status: Approval.Status, note: str) -> Approval:
    """The same decision again changes nothing, and gives the approval as it was first decided."""
    if approval.status == Status.PENDING:
        approval.decision_note = note  # For the decider to copy to its subject.
        _deciders[approval.kind](approval, staff, status == Status.APPROVED)
        record_decision(approval, staff, status, note)
    elif approval.status != status:
        if approval.status == Status.APPROVED:
            raise Refusal(Code.WRONG_STATE, "That was already approved by {who}.", who=approval.decided_by)
        raise Refusal(Code.WRONG_STATE, "That was already declined by {who}.", who=approval.decided_by)
    return approval


def own_request() -> Refusal:
    return Refusal(Code.OWN_REQUEST, "Someone else must approve what you asked for.")
