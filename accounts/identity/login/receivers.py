"""What follows from signing in, and from changes to a second factor."""

import time

from allauth.account.signals import password_reset
from allauth.mfa import signals
from allauth.mfa.models import Authenticator
from django.contrib.auth.signals import user_logged_in, user_login_failed
from django.http import HttpRequest

from accounts import audit
from accounts.identity import failed_logins, sign_ins, two_factor
from accounts.identity.login import language, unsent
from accounts.identity.login.middleware import ACTIVE_AT, PROVEN_APP
from accounts.models import User


def connect() -> None:
    user_logged_in.connect(_start_idle_clock)
    user_logged_in.connect(sign_ins.record)
    user_logged_in.connect(language.adopt)
    user_logged_in.connect(language.note_browser)
    user_logged_in.connect(unsent.remind)
    user_login_failed.connect(failed_logins.record)
    password_reset.connect(failed_logins.lift_wait)
    signals.authentication_failed.connect(failed_logins.record_wrong_code)
    signals.authenticator_used.connect(_note_proof)
    signals.authenticator_added.connect(_added)
    signals.authenticator_removed.connect(_removed)


def _start_idle_clock(request: HttpRequest, **_: object) -> None:
    request.session[ACTIVE_AT] = time.time()


def _note_proof(request: HttpRequest, user: User, **_: object) -> None:
    request.session[PROVEN_APP] = two_factor.app_of(user)


def _added(request: HttpRequest, user: User, authenticator: Authenticator, **_: object) -> None:
    if authenticator.type == Authenticator.Type.TOTP:
        _note_proof(request, user)
        if user.is_staff:
            audit.record(user, "two_factor_added", user)


def _removed(user: User, authenticator: Authenticator, **_: object) -> None:
    if authenticator.type == Authenticator.Type.TOTP and user.is_staff:
        audit.record(user, "two_factor_removed", user)
