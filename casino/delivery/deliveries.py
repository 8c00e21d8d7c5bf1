"""Putting a delivery's mail in the outbox, following it there, and what staff can do about one that is stuck."""

from collections.abc import Sequence

from accounts import audit
from accounts.calendar import days
from accounts.core import rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.mail import outbox
from accounts.models import OutgoingMail, User
from casino.delivery import problems, schedules
from casino.delivery.models import Copy, Delivery

MAIL_KIND = "report_delivery"
CHANGE = "delivery.change_delivery"

Status = Delivery.Status
Mail = OutgoingMail.Status


def lock(delivery_id: int) -> Delivery:
    return Delivery.objects.select_for_update(no_key=True).get(pk=delivery_id)


def kinds_of(delivery: Delivery) -> list[str]:
    return [report.kind for report in delivery.reports.all()]


def queue(delivery: Delivery, to: Sequence[User], asked_by: User | None = None) -> None:
    mails = outbox.queue(MAIL_KIND, to)
    Copy.objects.bulk_create(Copy(mail=mail, delivery=delivery, asked_by=asked_by) for mail in mails)
    details = {
        "schedule": delivery.schedule.name,
        "days": delivery.period,
        "reports": ", ".join(kinds_of(delivery)),
        "recipients": ", ".join(sorted(map(str, to))),
    }
    audit.record(asked_by, "delivery_queued", delivery, after=details)


def latest_mails(delivery: Delivery) -> list[OutgoingMail]:
    """One for each recipient, since sending again takes the place of an earlier failure."""
    copies = delivery.copies.select_related("mail__recipient").order_by("pk")
    return list({copy.mail.recipient_id: copy.mail for copy in copies}.values())


def follow(delivery: Delivery) -> None:
    """Bring a locked delivery up to date with its mail. Mail rightly withheld is a fault only if all of it was."""
    mails = latest_mails(delivery)
    states = {mail.status for mail in mails}
    faults = [mail for mail in mails if mail.problem and mail.status != Mail.DROPPED]
    if states <= {Mail.DROPPED}:
        faults = mails
    delivery.problem = "; ".join(f"{mail.recipient}: {problems.explain(mail)}" for mail in faults)
    if Mail.WAITING in states:
        delivery.status = Status.SENDING
    else:
        delivery.status = Status.FAILED if faults else Status.SENT
    sent = [mail.finished_at for mail in mails if mail.status == Mail.SENT and mail.finished_at]
    delivery.sent_at = delivery.sent_at or min(sent, default=None)
    delivery.save(update_fields=["status", "problem", "sent_at"])


@action
def send_again(user: User, delivery_id: int, to: Sequence[User]) -> None:
    """Before its reports are all made, this sends those that are, and the whole delivery still follows."""
    rights.require(user, CHANGE)
    delivery = lock(delivery_id)
    schedules.require_reachable(to, kinds_of(delivery))
    waiting = delivery.copies.filter(mail__status=Mail.WAITING, mail__recipient__in=to)
    served = set(waiting.values_list("mail__recipient", flat=True))
    # One with no problem is due, or a worker has it in hand.
    OutgoingMail.objects.filter(pk__in=waiting.values("pk")).exclude(problem="").update(due_at=days.now())
    waiting.exclude(mail__recipient__in=delivery.schedule.recipients.all()).update(asked_by=user)
    if others := [each for each in to if each.pk not in served]:
        queue(delivery, others, user)
    if delivery.status != Status.PREPARING:
        follow(delivery)


def why_not_dismiss(delivery: Delivery) -> Refusal | None:
    if delivery.problem and delivery.status != Status.DISMISSED:
        return None
    return Refusal(Code.WRONG_STATE, "This delivery has no problem to dismiss.")


@action
def dismiss(user: User, delivery_id: int, reason: str) -> None:
    """Give up on whatever has not gone out. The writer withholds any mail that is still waiting."""
    rights.require(user, CHANGE)
    reason, delivery = audit.require_reason(reason), lock(delivery_id)
    if refusal := why_not_dismiss(delivery):
        raise refusal
    delivery.status = Status.DISMISSED
    delivery.save(update_fields=["status"])
    audit.record(user, "delivery_dismissed", delivery, reason, after={"problem": delivery.problem})
