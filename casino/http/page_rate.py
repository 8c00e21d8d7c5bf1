"""The rate limit of the site and the back office. The API has its own."""

from collections.abc import Callable
from http import HTTPStatus

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext

from accounts.core.rates import buckets
from accounts.core.refusals import Code
from casino.http.errors import explain, is_api, unavailable

WAYS_OUT = {
    *("account", "limits", "change_limit", "check_interval", "breaks", "confirm_break"),
    *("leave", "leave_others", "statement", "withdraw", "account_logout", "tokens", "revoke_token"),
}
"""These pages are counted apart, so that a player whose other tabs or scripts run wild can still stop."""


class PageRate:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_view(self, request: HttpRequest, *_: object) -> HttpResponse | None:
        if settings.CASINO_PAGE_RATE is None or is_api(request) or request.path_info == "/metrics":
            return None
        is_way_out = request.resolver_match and request.resolver_match.view_name in WAYS_OUT
        bucket = buckets.Bucket("ways out" if is_way_out else "pages", *settings.CASINO_PAGE_RATE)
        try:
            if buckets.admit(*buckets.of(_sender(request), bucket)):
                return None
        except (OperationalError, InterfaceError) as error:
            return unavailable(request, error)
        detail = gettext("Too many requests have come at once. Wait a moment and try again.")
        response = explain(request, HTTPStatus.TOO_MANY_REQUESTS, Code.THROTTLED, detail)
        response["Retry-After"] = str(bucket.wait)
        return response


def _sender(request: HttpRequest) -> buckets.Who:
    """By the session alone, since reading `request.user` takes another query and can end the login."""
    user_id = request.session.get(SESSION_KEY)
    return int(user_id) if user_id else request.META.get("REMOTE_ADDR", "")
