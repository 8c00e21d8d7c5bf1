"""Signs out a session that has been idle too long, and holds staff to two-factor login."""

import time
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.functional import SimpleLazyObject
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect

from accounts.identity import two_factor
from accounts.identity.login import language, unsent
from accounts.models import User

# Keys in the session.
ACTIVE_AT = "active_at"
PROVEN_APP = "proven_app"
LAUNCHED_AT = "launched_at"

STAMP_EVERY_SECONDS = 60
OPEN_BEFORE_ENROLMENT = {
    "mfa_activate_totp",
    "account_reauthenticate",
    "account_login",
    "account_logout",
    "choose_language",
    "staff_login",
}


class GuardLogin:
    """The checks run when a view first reads `request.user`, so no view can skip them."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: Any) -> HttpResponse:
        request.must_enrol = False
        request.user = SimpleLazyObject(lambda: _user(request))
        response = self.get_response(request)
        if request.must_enrol:
            enrol = reverse("mfa_activate_totp")
            return HttpResponseClientRedirect(enrol) if request.htmx else redirect(enrol)
        return unsent.lead_back(request, response)

    def process_view(self, request: HttpRequest, *arguments: object) -> None:
        """Some of allauth's pages read the user only half-way down, too late to be in the account's language."""
        if request.method == "GET" and request.path_info.startswith("/accounts/"):
            bool(request.user)


def _user(request: Any) -> User | AnonymousUser:
    user = auth.get_user(request)
    if not isinstance(user, User):
        return AnonymousUser()
    language.follow(request, user)
    idle = time.time() - request.session.get(ACTIVE_AT, 0)
    if idle > settings.CASINO_IDLE_MINUTES * 60:
        why = _("You were signed out after {minutes} idle minutes.")
        return _sign_out(request, why.format(minutes=settings.CASINO_IDLE_MINUTES))
    if two_factor.is_required(user):
        app = two_factor.app_of(user)
        if request.session.get(PROVEN_APP) != app:
            return _sign_out(request, _("Your two-factor login has changed. Sign in again."))
        request.is_enrolling = app is None
        if app is None and getattr(request.resolver_match, "url_name", "") not in OPEN_BEFORE_ENROLMENT:
            request.must_enrol = True
            return AnonymousUser()
    if idle > STAMP_EVERY_SECONDS and not _is_background(request):
        request.session[ACTIVE_AT] = time.time()
    return user


def _is_background(request: Any) -> bool:
    """Whether an open page sent this by itself, as it does polls and live events. That is not activity."""
    return bool(request.method == "GET" and (request.htmx or request.path.endswith("/events/")))


def _sign_out(request: HttpRequest, why: str) -> AnonymousUser:
    request.session.flush()
    messages.info(request, why)
    return AnonymousUser()
