"""Redirects and headers that suit htmx and the API, and the catching of refusals and outages."""

import re
from collections.abc import Callable
from urllib.parse import urlsplit

from csp.middleware import CSPMiddleware, PolicyParts
from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.middleware.common import CommonMiddleware
from django_htmx.http import HttpResponseClientRedirect

from accounts.core.api.problems import refused
from accounts.core.refusals import Refusal
from accounts.core.sql.outages import outage_behind
from casino.http.errors import explain, is_api, is_htmx, unavailable

# Staff's addresses are checked when they are saved. This is the last check before one goes into a header.
_PLAIN_ORIGIN = re.compile(r"https?://[A-Za-z0-9.-]+(:[0-9]+)?")


class Common(CommonMiddleware):
    def should_redirect_with_slash(self, request: HttpRequest) -> bool:
        """Never redirect an API write. A client would follow with a GET, and take its 200 for success."""
        is_write = is_api(request) and request.method != "GET"
        return not is_write and super().should_redirect_with_slash(request)


class ContentSecurityPolicy(CSPMiddleware):
    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        """django-csp builds its policy before it looks at the address, which wastes time on every API request."""
        return response if is_api(request) else super().process_response(request, response)

    def get_policy_parts(
        self, request: HttpRequest, response: HttpResponseBase, report_only: bool = False
    ) -> PolicyParts:
        """A page that plays a table's video names its origin, with the `allow_video` tag."""
        parts = super().get_policy_parts(request, response, report_only)
        origin = request.META.get("CSP_CONNECT_ORIGIN", "")
        if not report_only and _PLAIN_ORIGIN.fullmatch(origin):
            parts.update = {**(parts.update or {}), "connect-src": [origin]}
        return parts


class Answers:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if is_htmx(request) and response.get("Location", "").startswith(settings.LOGIN_URL):
            # Followed as it is, the redirect would put the sign-in page inside the one that asked.
            page = urlsplit(request.headers.get("HX-Current-URL", "/")).path
            return HttpResponseClientRedirect(redirect_to_login(page).url)
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Refusal):
            if is_api(request):
                return refused(error)
            response = explain(request, error.status, error.code, error.detail, error.field)
            if wait := error.facts.get("retry_after"):
                response["Retry-After"] = str(wait)
            return response
        if isinstance(error, OperationalError | InterfaceError) or outage_behind(error):
            return unavailable(request, error)
        return None
