"""A form that arrives after its login has ended. Its sender signs in, returns to the page, and is told."""

from typing import Any
from urllib.parse import parse_qs, urlsplit

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

UNSENT = "unsent_form"
"""A key in the session."""
REMEMBERED_SECONDS = 3600


def page_behind(request: HttpRequest) -> str:
    """The page of this site that sent the request, if the browser says."""
    page = request.headers.get("Referer", "")
    if not url_has_allowed_host_and_scheme(page, request.get_host()):
        return ""
    path = urlsplit(page)._replace(scheme="", netloc="").geturl()
    return path if url_has_allowed_host_and_scheme(path, None) else ""


def lead_back(request: Any, response: HttpResponse) -> HttpResponse:
    """Django would return to the form's own address with a GET, which many such addresses refuse."""
    if request.method != "POST" or (response.status_code != 302 and "HX-Redirect" not in response):
        return response
    target = urlsplit(response.get("HX-Redirect") or response["Location"])
    if target.path not in (settings.LOGIN_URL, reverse("staff_login")):
        return response
    if request.htmx:  # It already leads back to its page, which shows the state of things afresh.
        messages.warning(request, _("You were signed out, so nothing was sent just now."))
    elif parse_qs(target.query).get("next") == [request.get_full_path()]:
        messages.warning(
            request, _("You were signed out, so nothing was sent. Sign in to return to the page.")
        )
        request.session[UNSENT] = True
        if request.session.session_key is None:  # Anyone can make such a row, so it is not kept for long.
            request.session.set_expiry(REMEMBERED_SECONDS)
        if page := page_behind(request):
            return redirect_to_login(page, target.path)
    return response


def remind(request: HttpRequest, **signal: object) -> None:
    if request.session.pop(UNSENT, False):
        request.session.set_expiry(None)
        messages.warning(request, _("You had been signed out, so nothing was sent. Please enter it again."))
