"""Working a case: its owner, its notes and its decision. None of these touches a player's account."""

from django.conf import settings
from django.db.models import QuerySet

from accounts import audit
from accounts.calendar import days
from accounts.core import rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.models import Role, User
from casino.risk.cases import secrecy
from casino.risk.models import Alert, Note

WORK = "risk.change_alert"
WRITE_NOTES = "risk.note_alert"
MAX_NOTE_LENGTH = 4000


def possible_owners() -> QuerySet[User]:
    roles = [role for role, held in settings.ROLE_PERMISSIONS.items() if WORK in held]
    return User.objects.filter(is_active=True, role__in=[*roles, Role.ADMIN]).order_by("username")


def lock(alert_id: int) -> Alert:
    """The job takes this lock too, before it adds evidence."""
    return Alert.objects.select_for_update(no_key=True).get(pk=alert_id)


def why_not_work(user: User, alert: Alert) -> Refusal | None:
    if alert.status == Alert.Status.CLOSED:
        return Refusal(Code.WRONG_STATE, "{name} has already decided this case.", name=alert.decided_by)
    if _is_about_dealing(alert, user):
        return _own_dealing()
    return None


@action
def assign(user: User, alert_id: int, owner: User | None) -> None:
    alert = _lock_for(user, alert_id, WORK)
    if refusal := why_not_work(user, alert):
        raise refusal
    if owner and not possible_owners().filter(pk=owner.pk).exists():
        raise Refusal(Code.INVALID, "{name} cannot work cases.", field="owner", name=owner)
    if owner and _is_about_dealing(alert, owner):
        raise _own_dealing()
    if owner != alert.owner:
        before, after = ({"owner": each and each.username} for each in (alert.owner, owner))
        alert.owner = owner
        alert.save(update_fields=["owner"])
        audit.record(user, "alert_assigned", alert, before=before, after=after)


@action
def add_note(user: User, alert_id: int, text: str) -> Note:
    """A decided case takes notes too. The text stays out of the audit log, because it may be personal."""
    alert, text = _lock_for(user, alert_id, WRITE_NOTES), text.strip()
    if not text or len(text) > MAX_NOTE_LENGTH or "\0" in text:
        message = "Write a note, in at most {most} characters."
        raise Refusal(Code.INVALID, message, field="text", most=MAX_NOTE_LENGTH)
    moment = days.enter()
    note = alert.notes.create(author=user, written_at=moment.now, gaming_day=moment.day, text=text)
    audit.event(moment, user, "alert_note_added", alert).save()
    return note


@action
def decide(user: User, alert_id: int, decision: str, reason: str) -> None:
    """Close the case for good, on all its evidence so far. Later evidence opens a new one."""
    alert, reason = _lock_for(user, alert_id, WORK), audit.require_reason(reason)
    if refusal := why_not_work(user, alert):
        raise refusal
    if decision not in Alert.Decision.values:
        raise Refusal(Code.INVALID, "Choose a decision.", field="decision")
    moment = days.enter()
    alert.status, alert.decision, alert.reason = Alert.Status.CLOSED, decision, reason
    alert.decided_by, alert.decided_at, alert.decided_day = user, moment.now, moment.day
    alert.owner = alert.owner or user
    alert.save()
    after = {"decision": decision, "owner": alert.owner.username}
    audit.event(moment, user, "alert_decided", alert, reason, after=after).save()


def erase_notes(player: User) -> None:
    """A step of erasing a player's personal details. Whoever may erase may also see every kind of case."""
    if Alert.objects.filter(players=player, status=Alert.Status.OPEN).exists():
        detail = "A case about {player} is still open. Decide it first, since erasing removes its notes."
        raise Refusal(Code.WRONG_STATE, detail, player=player)
    Note.objects.filter(alert__players=player).update(text="")


def _lock_for(user: User, alert_id: int, permission: str) -> Alert:
    rights.require(user, permission)
    if not secrecy.alerts(user).filter(pk=alert_id).exists():
        raise Refusal(Code.NOT_FOUND, "There is no such alert.")
    return lock(alert_id)


def _is_about_dealing(alert: Alert, user: User) -> bool:
    """Later evidence may name a dealer whom the first did not."""
    return alert.dealer_id == user.pk or alert.evidence.filter(basis__dealer=user.pk).exists()


def _own_dealing() -> Refusal:
    return Refusal(Code.FORBIDDEN, "Nobody may work a case about their own dealing.")
