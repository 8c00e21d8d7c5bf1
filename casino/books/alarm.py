"""Mailing a failed reconciliation to those who answer for the books."""

from django.core.mail import EmailMessage

from accounts.admin.common.columns import admin_url
from accounts.mail import letters, outbox, sending
from accounts.models import OutgoingMail, Reconciliation, Role, User

KIND = "failed_reconciliation"
TOLD = (Role.FINANCE, Role.AUDITOR, Role.ADMIN)
QUOTED = 10


def queue(run: Reconciliation) -> None:
    """Call it in the transaction that stores the result."""
    if run.difference_count:
        outbox.queue(KIND, User.objects.filter(is_active=True, role__in=TOLD).exclude(email=""), run=run.pk)


def send_now() -> None:
    """For the command, which may be run because the worker is down. What fails is left for the worker."""
    if outbox.has_server():  # Printed mail would mix with the command's output.
        sending.send_due(KIND)


def write(mail: OutgoingMail) -> EmailMessage:
    if not (mail.recipient.is_active and mail.recipient.role in TOLD):
        raise outbox.Withheld("No longer answers for the books")
    run = Reconciliation.objects.get(pk=mail.values["run"])
    quoted = run.differences[:QUOTED]
    return letters.write_to_staff(
        mail.recipient,
        "admin/mail/failed_reconciliation",
        run=run,
        quoted=quoted,
        more=run.difference_count - len(quoted),
        link=letters.link(admin_url("accounts.reconciliation", "change", run.pk)),
    )
