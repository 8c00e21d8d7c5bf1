"""Turns what went wrong into an answer fit for whoever asked: a page, a fragment or JSON."""

import logging
import sys

import psycopg
from django import db
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_htmx.http import HttpResponseClientRefresh

from accounts.core import counters
from accounts.core.api.problems import problem
from accounts.core.sql.outages import outage_behind
from accounts.identity.login.unsent import page_behind

logger = logging.getLogger(__name__)

SIGN_IN_PAGES = {"account_login", "account_accept_terms", "mfa_authenticate", "staff_login"}
TITLES = {
    400: gettext_lazy("Bad Request"),
    403: gettext_lazy("Forbidden"),
    404: gettext_lazy("Not Found"),
    408: gettext_lazy("Request Timeout"),
    409: gettext_lazy("Conflict"),
    413: gettext_lazy("Request Entity Too Large"),
    422: gettext_lazy("Unprocessable Entity"),
    429: gettext_lazy("Too Many Requests"),
    500: gettext_lazy("Internal Server Error"),
    503: gettext_lazy("Service Unavailable"),
}


def is_api(request: HttpRequest) -> bool:
    return request.path_info.startswith("/api/")


def is_htmx(request: HttpRequest) -> bool:
    return "HTTP_HX_REQUEST" in request.META


def is_arrival(request: HttpRequest) -> bool:
    """Of a partner's player, who has no login until it succeeds."""
    return request.path_info.startswith("/launch/")


def explain(request: HttpRequest, status: int, code: str, detail: str, field: str = "") -> HttpResponse:
    """Uses neither the session nor the database, which may be what failed."""
    if is_api(request):
        return problem(status, code, detail, field)
    counters.count("refusals", str(code))
    title = TITLES.get(status) or TITLES[status // 100 * 100]
    context = {
        "title": title,
        "code": code,
        "detail": detail,
        "field": field,
        "is_arrival": is_arrival(request),
    }
    template = "_refusal.html" if is_htmx(request) else "refusal.html"
    return HttpResponse(render_to_string(template, context), status=status)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return explain(request, 404, "not_found", _("There is nothing of yours at this address."))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return explain(request, 403, "forbidden", _("Your role does not allow that."))


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if outage := outage_behind(exception):  # Django blames the request for a session that it could not save.
        return unavailable(request, outage)
    return explain(request, 400, "invalid", _("That request is malformed or too large."))


def too_many_attempts(request: HttpRequest) -> HttpResponse:
    response = explain(request, 429, "rate_limited", _("Too many attempts. Wait a minute and try again."))
    response["Retry-After"] = "60"
    return response


def server_error(request: HttpRequest) -> HttpResponse:
    if outage := outage_behind(sys.exception()):  # `Answers` does not catch errors in middleware.
        return unavailable(request, outage)
    return explain(request, 500, "server_error", _("Something went wrong on our side. Please try again."))


def unavailable(request: HttpRequest, error: BaseException) -> HttpResponse:
    logger.warning("The database is unavailable: %r", _first_of(error))
    response = explain(request, 503, "unavailable", _("The casino is unavailable for a moment. Try again."))
    response["Retry-After"] = "1"
    return response


def _first_of(error: BaseException) -> BaseException:
    """The error that began it, since cleaning up raises vaguer ones. The log keeps only its first line."""
    earlier = error.__cause__ or error.__context__
    return _first_of(earlier) if isinstance(earlier, db.Error | psycopg.Error) else error


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    if is_htmx(request):
        return HttpResponseClientRefresh()
    # Signing in renews the CSRF token. That outdates the forms in other tabs, and a second press of Sign in.
    if (page := page_behind(request)) and settings.CSRF_COOKIE_NAME in request.COOKIES:
        if request.user.is_authenticated and getattr(request.resolver_match, "url_name", "") in SIGN_IN_PAGES:
            messages.info(request, _("You are already signed in as {name}.").format(name=request.user))
            return redirect("admin:index" if request.user.is_staff else settings.LOGIN_REDIRECT_URL)
        messages.warning(request, _("That page was out of date, so nothing was sent. Please try again."))
        return HttpResponseRedirect(page)
    return explain(
        request, 403, "stale_form", _("That form has expired. Go back, reload the page and try again.")
    )
