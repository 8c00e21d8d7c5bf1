"""Which requests belong to a launched login, what they may open, and who may frame the answers."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.utils.functional import SimpleLazyObject

from casino.http.errors import is_arrival, unavailable
from casino.partners.launches import addresses, cookies, views
from casino.partners.launches.cookies import Ticket
from casino.partners.launches.sessions import LaunchedSessionStore

NEVER_LAUNCHED = ("/admin/", "/api/")
ARRIVAL_RETRY_SECONDS = 3
NEED_NO_LOGIN = {"launch", "script_catalogue", "manifest", "accent", "logo"}
CLOSED_PATHS = ("/accounts/", "/account/tokens/")
"""Passwords, email, second factors, signing in or up, and API tokens."""


class LaunchCookies:
    """Goes before all that reads a cookie. `request.ticket` is set only on a request that uses a launch's."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: Any) -> HttpResponse:
        if request.path_info.startswith(NEVER_LAUNCHED):
            response = self.get_response(request)
            if _is_staff_sign_in(
                request, response
            ):  # The newer login wins, and its next steps are in /accounts/.
                cookies.clear(request, response, set(cookies.read(request)))
            return response
        held = cookies.read(request)
        ticket = Ticket.among(held)
        if ticket is None and not is_arrival(request):
            return self.get_response(request)
        request.keeps_cookies = bool(held) or cookies.has_any(request)
        request.COOKIES, request.ticket, request.gives_up_cookies = held, ticket, False
        response = self.get_response(request)
        if request.gives_up_cookies:
            response.cookies.clear()
            cookies.clear(request, response, set(held))
        else:
            cookies.rename(request, response)
        for name, value in _arrival_headers(request, response.status_code).items():
            response[name] = value
        return response


class GuardLaunch:
    """Goes after the rate limit, since it reads the user. Only a whole page reads `request.launch`."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: Any) -> HttpResponse:
        if not hasattr(request, "ticket"):
            return self.get_response(request)
        request.session = LaunchedSessionStore(request.COOKIES.get(settings.SESSION_COOKIE_NAME))
        ticket = request.ticket
        request.launch = ticket and SimpleLazyObject(lambda: addresses.with_id(ticket.launch_id))
        response = self.get_response(request)
        is_page = not request.htmx and response.get("Content-Type", "").startswith("text/html")
        if is_page and (origins := _origins(request, response.status_code)):
            response._csp_replace = {"frame-ancestors": origins}  # type: ignore[attr-defined]
            response.xframe_options_exempt = True
        return response

    def process_view(self, request: Any, *_: object) -> HttpResponse | None:
        name = request.resolver_match.view_name
        if not getattr(request, "ticket", None) or name in NEED_NO_LOGIN:
            return None
        try:
            if request.user.pk != request.ticket.user_id:
                return views.ended(request)
            if name == "account_logout" and request.method == "POST":
                return views.leave(request)
            return views.closed(request) if request.path_info.startswith(CLOSED_PATHS) else None
        except (OperationalError, InterfaceError) as error:
            return unavailable(request, error)


def use_own_cookies(request: Any) -> None:
    """What `LaunchCookies` does, for a request that is answered without Django's middleware."""
    if not request.path_info.startswith(NEVER_LAUNCHED):
        held = cookies.read(request)
        if ticket := Ticket.among(held):
            request.COOKIES, request.ticket = held, ticket


def headers_for_failure(request: HttpRequest, status: int) -> dict[str, str]:
    """What the two classes above add, for an error page that is sent without Django's middleware."""
    origins = " ".join(_origins_by_ticket(request, status)) or "'none'"
    policy = {"Content-Security-Policy": f"frame-ancestors {origins}"}  # not translated
    return policy | _arrival_headers(request, status)


def _arrival_headers(request: HttpRequest, status: int) -> dict[str, str]:
    """Whatever the answer, since an address that was mistyped or refused may still work."""
    headers = {"Referrer-Policy": "no-referrer"} if is_arrival(request) else {}  # not translated
    if _is_failed_arrival(request, status):  # A frame has no button to reload it.
        headers["Refresh"] = str(ARRIVAL_RETRY_SECONDS)  # not translated
    return headers


def _origins(request: Any, status: int) -> list[str]:
    if status >= 500 or _is_failed_arrival(request, status):
        return _origins_by_ticket(request, status)
    return list(request.launch.player.partner.origins) if request.launch else []


def _origins_by_ticket(request: HttpRequest, status: int) -> list[str]:
    """The database cannot be asked. A failed arrival's partner is unknown, but its page shows nothing of anyone's."""
    if _is_failed_arrival(request, status):
        return ["*"]
    ticket = getattr(request, "ticket", None)
    return list(ticket.origins) if ticket else []


def _is_failed_arrival(request: HttpRequest, status: int) -> bool:
    return (status == 429 or status >= 500) and is_arrival(request)


def _is_staff_sign_in(request: HttpRequest, response: HttpResponse) -> bool:
    return (request.method, request.path_info, response.status_code) == ("POST", "/admin/login/", 302)
