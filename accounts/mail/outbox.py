"""Queueing mail. An app registers a writer for each kind that it sends, in its `ready()`."""

from collections.abc import Callable, Iterable

from django.core.mail import EmailMessage

from accounts.calendar import days
from accounts.models import OutgoingMail, User

Writer = Callable[[OutgoingMail], EmailMessage | None]
"""Runs in the recipient's language when the mail is due. It returns None if the mail is no longer needed."""

writers: dict[str, Writer] = {}


def register(kind: str, writer: Writer) -> None:
    writers[kind] = writer


def queue(kind: str, recipients: Iterable[User], **values: object) -> int:
    """One statement in the caller's transaction, however many recipients there are."""
    now = days.now()
    mails = [
        OutgoingMail(kind=kind, recipient_id=user.pk, values=values, queued_at=now, due_at=now)
        for user in recipients
    ]
    return len(OutgoingMail.objects.bulk_create(mails))


def hurry(kind: str, recipient: User) -> bool:
    """Make a mail that is waiting to be tried again due now. Returns whether there was one."""
    waiting = recipient.mails.filter(kind=kind, status=OutgoingMail.Status.WAITING)
    waiting.exclude(problem="").update(due_at=days.now())
    return waiting.exists()
