"""Arriving by a launch's address, and the pages at the end of its login."""

import re
import time
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.contrib import auth
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from accounts.core import languages
from accounts.core.refusals import Refusal
from accounts.identity.login.middleware import LAUNCHED_AT
from accounts.models import User
from baccarat.betting import sessions
from baccarat.records import access
from casino.partners.launches import addresses, cookies
from casino.partners.models import Launch

_PREVIEWERS = re.compile(
    r"(?i)(slack|telegram|discord|twitter|linkedin|google|bing|apple)bot|facebookexternalhit|whatsapp/|preview"
)


@require_safe
@never_cache
def arrive(request: Any, secret: str) -> HttpResponse:
    response = _arrive(request, addresses.find(secret))
    response["X-Robots-Tag"] = "noindex"
    return response


def _arrive(request: Any, launch: Launch | None) -> HttpResponse:
    request.launch = launch
    if launch is None:
        return _farewell(request, "expired", 404)
    if _only_looks(request):
        # A browser would show an early answer to the player, unless it is an error.
        return HttpResponse(status=200 if request.method == "HEAD" else 403)
    if _is_frame(request) and not request.keeps_cookies and addresses.is_waiting(launch):
        return _try_cookies(request, launch)
    with transaction.atomic():
        if addresses.use_up(launch):
            return _sign_in(request, launch)
    is_playing = request.ticket and request.user.pk == request.ticket.user_id == launch.player_id
    return _turn_away(request, launch, "expired", 410, onward=is_playing and addresses.destination(launch))


def _is_frame(request: HttpRequest) -> bool:
    return request.headers.get("Sec-Fetch-Dest") in ("iframe", "frame")


def _try_cookies(request: HttpRequest, launch: Launch) -> HttpResponse:
    """Before the address is used up, so that it can still be opened outside a frame that keeps none."""
    if cookies.TRIAL in request.GET:
        return _turn_away(request, launch, "no_cookies", 403)
    response = redirect(f"{request.path}?{cookies.TRIAL}")
    response.set_cookie(cookies.TRIAL, "1")
    return response


def _turn_away(
    request: HttpRequest, launch: Launch, reason: str, status: int, **context: object
) -> HttpResponse:
    with translation.override(launch.language or launch.player.user.language or languages.current()):
        response = _farewell(request, reason, status, **context)
        response["Content-Language"] = languages.current()
    return response


def _only_looks(request: HttpRequest) -> bool:
    """A check of the link, a preview or a prefetch, none of which may use it up."""
    headers = request.headers
    return (
        request.method == "HEAD"
        or any(name in headers for name in ("Sec-Purpose", "Purpose", "X-Purpose"))  # not translated
        or headers.get("Sec-Fetch-Dest", "document") not in ("document", "iframe", "frame")
        or bool(_PREVIEWERS.search(headers.get("User-Agent", "")))
    )


def _sign_in(request: Any, launch: Launch) -> HttpResponse:
    user = launch.player.user
    if launch.language:
        user.language = launch.language
        User.objects.filter(pk=user.pk).update(language=user.language)
    was_playing = request.session.get(auth.SESSION_KEY) == str(user.pk)
    csrf_secret = request.META.get("CSRF_COOKIE")
    auth.login(request, user)
    # The same player's open pages carry on. Another's hold a token that no longer works, so they cannot bet.
    if was_playing and csrf_secret:
        request.META["CSRF_COOKIE"] = csrf_secret
    request.session[LAUNCHED_AT] = time.time()
    request.session.save()
    Launch.objects.filter(pk=launch.pk).update(session_key=request.session.session_key)
    response = redirect(addresses.destination(launch))
    ticket = cookies.Ticket(launch.pk, user.pk, launch.player.partner.origins)
    response.set_cookie(cookies.TICKET, ticket.signed())
    response.delete_cookie("messages")  # They were for the login before.
    return response


@never_cache
def leave(request: Any) -> HttpResponse:
    """Signing out. It ends in a page, since the site's policy lets no form lead to another site."""
    with suppress(Refusal):  # The table's session then lapses by itself, and the player must be able to go.
        if slug := request.POST.get("table"):
            sessions.leave(request.user, access.table(slug))
    auth.logout(request)
    request.gives_up_cookies = _is_whole_window(request)
    return _farewell(request, "left", 200)


@never_cache
def ended(request: Any) -> HttpResponse:
    """In place of the sign-in page, which is no use to a player without a password."""
    if request.htmx:
        return HttpResponseClientRefresh()
    request.gives_up_cookies = _is_whole_window(request)
    if request.gives_up_cookies and request.method == "GET" and request.path == settings.LOGIN_URL:
        return redirect(request.get_full_path())  # Someone wants the site's own login.
    return _farewell(request, "ended", 403)


@never_cache
def closed(request: HttpRequest) -> HttpResponse:
    return render(request, "launch/closed.html", status=403)


def _is_whole_window(request: HttpRequest) -> bool:
    """There the site's own login comes back. A frame keeps its ticket, or its next page could not be shown."""
    is_stream = request.path.endswith("/events/")
    return not is_stream and request.headers.get("Sec-Fetch-Dest", "document") == "document"


def _farewell(request: HttpRequest, reason: str, status: int, **context: object) -> HttpResponse:
    return render(request, "launch/farewell.html", {"farewell": reason, **context}, status=status)
