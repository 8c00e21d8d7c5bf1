"""Writing the audit log. An event commits with the change it records."""

from collections.abc import Mapping

from django.db.models import Model

from accounts.calendar import days
from accounts.core.actions import action
from accounts.core.rates import buckets
from accounts.core.typed.text import require_line
from accounts.models import AuditEvent, User

MAX_REASON_LENGTH = 200
THINNED_OUT = "So many of these have come that some are not logged"

Values = Mapping[str, object]


def require_reason(reason: str) -> str:
    return require_line(reason, "reason", MAX_REASON_LENGTH, "Give a reason, in at most {most} characters.")


def event(
    moment: days.Moment,
    actor: User | None,
    what: str,
    subject: Model | str,
    reason: str = "",
    before: Values | None = None,
    after: Values | None = None,
) -> AuditEvent:
    """An unsaved event, for a batch. Values that are the same before and after are left out."""
    before, after = before or {}, after or {}
    same = {name for name, value in before.items() if name in after and after[name] == value}
    return AuditEvent(
        at=moment.now,
        gaming_day=moment.day,
        actor=actor,
        action=what,
        subject_type=subject._meta.label_lower if isinstance(subject, Model) else "",
        subject_id=str(subject.pk) if isinstance(subject, Model) else "",
        subject=str(subject),
        reason=reason,
        before={name: value for name, value in before.items() if name not in same},
        after={name: value for name, value in after.items() if name not in same},
    )


@action
def record(
    actor: User | None,
    what: str,
    subject: Model | str,
    reason: str = "",
    before: Values | None = None,
    after: Values | None = None,
) -> None:
    """Store an event. This takes the day gate, so call it after taking any table or wallet lock."""
    event(days.enter(), actor, what, subject, reason, before, after).save()


def record_sparingly(event: AuditEvent, user_id: int, allowance: buckets.Bucket) -> None:
    """For what anyone can cause at will, and must not be refused. Past its allowance, one event an hour says so."""
    notices = buckets.Bucket(f"notices of {allowance.name}", 1, 3600)
    if buckets.admit_all([(user_id, allowance)])[0]:
        event.save()
    elif buckets.admit_all([(user_id, notices)])[0]:
        event.reason = ". ".join(filter(None, [event.reason, THINNED_OUT]))
        event.save()
