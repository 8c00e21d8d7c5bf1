"""The branding in force. Each page reads it afresh, so a change reaches every process at once."""

from typing import NamedTuple

from django.conf import settings
from django.http import HttpRequest

from accounts.models import Brand

_OF_REQUEST = "casino.brand"


class Branding(NamedTuple):
    name: str
    accent: str
    contact: str
    helpline: str
    logo: str
    terms_version: int | None


_last_read: Brand | None = None


def stored() -> Brand:
    return Brand.objects.filter(pk=1).first() or Brand(pk=1)


def current() -> Branding:
    global _last_read
    _last_read = stored()
    return _with_defaults(_last_read)


def of(request: HttpRequest) -> Branding:
    """Read once for each request."""
    if _OF_REQUEST not in request.META:
        request.META[_OF_REQUEST] = current()
    found: Branding = request.META[_OF_REQUEST]
    return found


def last_read() -> Branding:
    """For error pages, which must work without the database."""
    return _with_defaults(_last_read or Brand())


def _with_defaults(row: Brand) -> Branding:
    name, helpline = row.name or settings.CASINO_NAME, row.helpline or settings.CASINO_HELPLINE
    return Branding(name, row.accent, row.contact, helpline, row.logo, row.terms_id)
