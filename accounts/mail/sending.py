"""Sending what is due. If a worker dies just after the server has taken a mail, that mail is sent twice."""

import logging
import smtplib
import time
from contextlib import suppress
from datetime import timedelta
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.db import transaction
from django.db.models import Q
from django.utils import translation
from django.utils.encoding import punycode

from accounts.calendar import days
from accounts.core import languages
from accounts.mail import outbox
from accounts.models import OutgoingMail

RUN_SECONDS = 4
"""Less than the time between runs, so that a long queue never takes every worker."""
CLAIMED_FOR = timedelta(minutes=5)
MOST_ATTEMPTS = 30
KEPT_FOR = timedelta(days=90)
FILES_TIMEOUT = 60
"""Seconds. A server may scan the attachments before it answers."""
NO_ADDRESS = "No email address"  # not translated

logger = logging.getLogger(__name__)
Status = OutgoingMail.Status


def send_due(only_kind: str = "") -> None:
    server, deadline = get_connection(), time.monotonic() + RUN_SECONDS
    try:
        while time.monotonic() < deadline and (mail := _claim(only_kind)):
            try:
                _finish(mail, *_send(mail, server))
            except outbox.Withheld as reason:
                _finish(mail, Status.DROPPED, str(reason))
            except smtplib.SMTPRecipientsRefused as error:  # The others may still get theirs.
                _failed(mail, error)
                with suppress(OSError):
                    server.close()
            except OSError as error:
                _failed(mail, error)
                return  # The next run connects afresh.
            except Exception as error:  # A mail that cannot be written must not hold up the others.
                _failed(mail, error)
    finally:
        with suppress(OSError):
            server.close()


def forget_old() -> None:
    old = OutgoingMail.objects.filter(finished_at__lt=days.now() - KEPT_FOR)
    old.exclude(kind__in=outbox.vital_kinds).delete()


@transaction.atomic
def _claim(only_kind: str) -> OutgoingMail | None:
    """It is put off instead of locked, so that no transaction is open while the mail server is called."""
    now = days.now()
    due = OutgoingMail.objects.filter(status=Status.WAITING, due_at__lte=now).order_by("due_at")
    due = due.filter(Q(kind=only_kind) if only_kind else Q()).select_for_update(skip_locked=True)
    if mail := due.filter(kind__in=outbox.vital_kinds).first() or due.first():
        mail.attempts, mail.due_at, mail.problem = mail.attempts + 1, now + CLAIMED_FOR, ""
        mail.save(update_fields=["attempts", "due_at", "problem"])
    return mail


def _send(mail: OutgoingMail, server: BaseEmailBackend) -> tuple[Status, str]:
    if not mail.recipient.email:
        return (Status.FAILED, NO_ADDRESS) if mail.kind in outbox.vital_kinds else (Status.DROPPED, "")
    with translation.override(languages.of(mail.recipient)):
        message = outbox.writers[mail.kind](mail)
    if message is None:
        return Status.DROPPED, ""
    # The same on every attempt, so that a mailbox can tell a repeat.
    host = urlsplit(settings.CASINO_SITE_URL).hostname or "localhost"
    message.extra_headers["Message-ID"] = f"<{mail.pk}.{mail.queued_at.timestamp():.6f}@{punycode(host)}>"
    message.extra_headers["Auto-Submitted"] = "auto-generated"
    server.open()
    if not message.attachments or mail.values.get(outbox.WITHOUT_FILES):
        server.send_messages([message])
    elif not _send_with_files(message, server):
        # Not saved: if this fails too, the server was going down, and the next attempt should have the files.
        mail.values[outbox.WITHOUT_FILES] = True
        return _send(mail, server)
    return Status.SENT, ""


def _send_with_files(message: EmailMessage, server: BaseEmailBackend) -> bool:
    """False if the server refuses the text for good or hangs up on it, as it may for a file's size or type."""
    if socket := getattr(getattr(server, "connection", None), "sock", None):
        socket.settimeout(FILES_TIMEOUT)
    try:
        server.send_messages([message])
    except smtplib.SMTPServerDisconnected:
        return False
    except smtplib.SMTPResponseException as error:
        if error.smtp_code == 552 or (error.smtp_code >= 500 and isinstance(error, smtplib.SMTPDataError)):
            return False
        raise
    finally:
        with suppress(OSError):
            server.close()  # The next mail starts afresh, with the usual timeout.
    return True


def _failed(mail: OutgoingMail, error: Exception) -> None:
    """Only the error's class and code are kept, because a server's own words may quote the address."""
    code = getattr(error, "smtp_code", 0)
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        code = min(number for number, _ in error.recipients.values())
    problem = f"{type(error).__name__} {code or ''}".strip()
    logger.error("%s could not be sent: %s", mail, problem, exc_info=not isinstance(error, OSError))
    is_final = code >= 500 and isinstance(error, smtplib.SMTPRecipientsRefused | smtplib.SMTPDataError)
    if is_final or (mail.attempts >= MOST_ATTEMPTS and mail.kind not in outbox.vital_kinds):
        _finish(mail, Status.FAILED, problem)
    else:
        wait = timedelta(minutes=min(2 ** (mail.attempts - 1), 60))
        OutgoingMail.objects.filter(pk=mail.pk).update(due_at=days.now() + wait, problem=problem)


def _finish(mail: OutgoingMail, status: Status, problem: str = "") -> None:
    OutgoingMail.objects.filter(pk=mail.pk).update(status=status, finished_at=days.now(), problem=problem)
