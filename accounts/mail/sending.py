"""Sending what is due. If a worker dies just after the server has taken a mail, that mail is sent twice."""

import logging
import smtplib
import time
from contextlib import suppress
from datetime import timedelta

from django.core.mail import get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.db import transaction
from django.utils import translation

from accounts.calendar import days
from accounts.core import languages
from accounts.mail import outbox
from accounts.models import OutgoingMail

RUN_SECONDS = 4
"""Less than the time between runs, so that a long queue never takes every worker."""
CLAIMED_FOR = timedelta(minutes=5)
MOST_ATTEMPTS = 30
KEPT_FOR = timedelta(days=90)

logger = logging.getLogger(__name__)
Status = OutgoingMail.Status


def send_due() -> None:
    server, deadline = get_connection(), time.monotonic() + RUN_SECONDS
    try:
        while time.monotonic() < deadline and (mail := _claim()):
            try:
                _finish(mail, _send(mail, server))
            except OSError as error:
                _failed(mail, error)
                return  # The next run connects afresh.
            except Exception as error:  # A mail that cannot be written must not hold up the others.
                _failed(mail, error)
    finally:
        with suppress(OSError):
            server.close()


def forget_old() -> None:
    OutgoingMail.objects.filter(finished_at__lt=days.now() - KEPT_FOR).delete()


@transaction.atomic
def _claim() -> OutgoingMail | None:
    """It is put off instead of locked, so that no transaction is open while the mail server is called."""
    now = days.now()
    due = OutgoingMail.objects.filter(status=Status.WAITING, due_at__lte=now).order_by("due_at")
    if mail := due.select_for_update(skip_locked=True).first():
        mail.attempts, mail.due_at, mail.problem = mail.attempts + 1, now + CLAIMED_FOR, ""
        mail.save(update_fields=["attempts", "due_at", "problem"])
    return mail


def _send(mail: OutgoingMail, server: BaseEmailBackend) -> Status:
    with translation.override(languages.of(mail.recipient)):
        message = outbox.writers[mail.kind](mail) if mail.recipient.email else None
    if message is None:
        return Status.DROPPED
    server.open()
    server.send_messages([message])
    return Status.SENT


def _failed(mail: OutgoingMail, error: Exception) -> None:
    """Only the error's class and code are kept, because a server's own words may quote the address."""
    code = getattr(error, "smtp_code", 0)
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        code = min(number for number, _ in error.recipients.values())
    problem = f"{type(error).__name__} {code or ''}".strip()
    logger.error("%s could not be sent: %s", mail, problem)
    is_final = code >= 500 and isinstance(error, smtplib.SMTPRecipientsRefused | smtplib.SMTPDataError)
    if is_final or mail.attempts >= MOST_ATTEMPTS:
        _finish(mail, Status.FAILED, problem)
    else:
        wait = timedelta(minutes=min(2 ** (mail.attempts - 1), 60))
        OutgoingMail.objects.filter(pk=mail.pk).update(due_at=days.now() + wait, problem=problem)


def _finish(mail: OutgoingMail, status: Status, problem: str = "") -> None:
    OutgoingMail.objects.filter(pk=mail.pk).update(status=status, finished_at=days.now(), problem=problem)
