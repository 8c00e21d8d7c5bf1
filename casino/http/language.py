"""Picks each request's language: the person's own choice, then the browser's, then the house's."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.utils.cache import patch_vary_headers

from accounts.core import languages
from accounts.identity.login import language as own_choice
from casino.http.errors import is_api


class Language:
    """Uses neither the session nor the database. The account's choice takes over when a view reads the user."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if own_choice.is_back_office(request):
            translation.deactivate()
            response = self.get_response(request)
            own_choice.keep_in_cookie(request, response)
            return response
        translation.activate(of_request(request))
        try:
            response = self.get_response(request)
            response.headers.setdefault("Content-Language", languages.current())
        finally:
            translation.deactivate()
        if "immutable" not in response.get("Cache-Control", ""):
            patch_vary_headers(response, ["Accept-Language"])
        own_choice.keep_in_cookie(request, response)
        return response


def of_request(request: HttpRequest) -> str:
    """By its address, cookie and header alone."""
    if own_choice.is_back_office(request):
        return settings.LANGUAGE_CODE
    chosen = "" if is_api(request) else own_choice.in_cookie(request)
    return chosen or of_browser(request.META.get("HTTP_ACCEPT_LANGUAGE", ""))


def of_browser(header: str) -> str:
    return languages.accepted(header) or settings.CASINO_LANGUAGE
