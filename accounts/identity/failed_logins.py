"""Failed logins go in the server's log, and staff's in the audit log too, whichever form they came through.

What was typed is never kept: people put their password in the name field.
"""

import logging
from collections.abc import Mapping
from typing import Any

from allauth.core import ratelimit
from django.http import HttpRequest

from accounts import audit
from accounts.calendar import days
from accounts.core.actions import action
from accounts.core.rates import allowances, buckets
from accounts.models import User
from accounts.models.people import name_key

logger = logging.getLogger(__name__)


def record(credentials: Mapping[str, Any], request: HttpRequest | None = None, **_: object) -> None:
    user = _named(credentials)
    _log("Failed login", user, request)
    staff = user if user and user.is_staff else None
    if staff or (request and request.path_info.startswith("/admin/")):
        _audit(staff, request)


def record_wrong_code(user: User, request: HttpRequest, **_: object) -> None:
    _log("Wrong two-factor code", user, request)
    if user.is_staff:
        audit.record(None, "login_failed", user, "Wrong two-factor code", after=_source(request))


def record_slowed(credentials: Mapping[str, Any], request: HttpRequest) -> None:
    """Not audited, so that a flood of attempts cannot fill a table that is never emptied."""
    _log("Too many failed logins", _named(credentials), request)


def counter_of(username: str) -> str:
    return f"name:{name_key(username)}"


def lift_wait(request: HttpRequest, user: User, **_: object) -> None:
    ratelimit.clear(request, action="login_failed", key=counter_of(user.username))


@action
def _audit(staff: User | None, request: HttpRequest | None) -> None:
    subject = staff or "Not a staff account"
    event = audit.event(days.enter(), None, "login_failed", subject, after=_source(request))
    audit.record_sparingly(event, staff.pk if staff else buckets.NOBODY, allowances.LOGGED_FAILED_LOGINS)


def _log(what: str, user: User | None, request: HttpRequest | None) -> None:
    whom = f"user {user.pk}" if user else "an unknown name"
    logger.warning("%s for %s from %s", what, whom, _source(request).get("address"))


def _source(request: HttpRequest | None) -> dict[str, object]:
    return {"address": request.META.get("REMOTE_ADDR"), "page": request.path} if request else {}


def _named(credentials: Mapping[str, Any]) -> User | None:
    typed = str(credentials.get("username") or "")
    return User.objects.named(typed) if typed.isprintable() else None
