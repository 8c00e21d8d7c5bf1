"""Queueing mail. An app registers a writer for each kind that it sends, in its `ready()`."""

from collections.abc import Callable, Iterable

from django.conf import settings
from django.core.mail import EmailMessage

from accounts.calendar import days
from accounts.models import OutgoingMail, User

Writer = Callable[[OutgoingMail], EmailMessage | None]
"""Runs in the recipient's language when the mail is due. It returns None if the mail is no longer needed."""

WITHOUT_FILES = "without_files"
"""Set in a mail's values for the rest of an attempt whose attachments were not taken. The writer leaves them out."""

writers: dict[str, Writer] = {}
vital_kinds: set[str] = set()


class Withheld(Exception):
    """A writer raises this if the recipient may no longer have the mail. Its text is kept as the reason."""


def register(kind: str, writer: Writer, *, is_vital: bool = False) -> None:
    """Vital mail goes ahead of the rest, is tried for as long as an outage lasts, and its record is kept."""
    writers[kind] = writer
    if is_vital:
        vital_kinds.add(kind)


def has_server() -> bool:
    """Without one, mail is only printed."""
    return not settings.EMAIL_BACKEND.endswith(".console.EmailBackend")


def queue(kind: str, recipients: Iterable[User], **values: object) -> list[OutgoingMail]:
    """One statement in the caller's transaction, however many recipients there are."""
    now = days.now()
    mails = [
        OutgoingMail(kind=kind, recipient_id=user.pk, values=values, queued_at=now, due_at=now)
        for user in recipients
    ]
    return OutgoingMail.objects.bulk_create(mails)


def hurry(kind: str, recipient: User) -> bool:
    """Make a mail that is waiting to be tried again due now. Returns whether there was one."""
    waiting = recipient.mails.filter(kind=kind, status=OutgoingMail.Status.WAITING)
    waiting.exclude(problem="").update(due_at=days.now())
    return waiting.exists()
