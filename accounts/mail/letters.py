"""Putting a mail into words when there is no request."""

from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage
from django.template.loader import render_to_string
from django.utils import translation

from accounts.branding import brand
from accounts.models import User


def link(path: str) -> str:
    return f"{settings.CASINO_SITE_URL}{path}"


def write(recipient: User, template_prefix: str, **context: object) -> EmailMessage:
    """From PREFIX_subject.txt and PREFIX_message.txt, like the mail that allauth sends."""
    branding = brand.current()
    site = {"name": branding.name, "domain": urlsplit(settings.CASINO_SITE_URL).netloc}
    context |= {"user": recipient, "brand": branding, "current_site": site}
    subject, body = (
        render_to_string(f"{template_prefix}_{part}.txt", context) for part in ("subject", "message")
    )
    return EmailMessage(f"[{branding.name}] {' '.join(subject.split())}", body.strip(), to=[recipient.email])


def write_to_staff(recipient: User, template_prefix: str, **context: object) -> EmailMessage:
    """In English, like the back office that it leads to."""
    with translation.override(settings.LANGUAGE_CODE):
        return write(recipient, template_prefix, **context)
