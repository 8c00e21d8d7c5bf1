"""A person's own choice of language. The account keeps it, and a cookie serves the pages that have no login."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import translation

from accounts.core import languages
from accounts.core.refusals import Code, Refusal
from accounts.models import User

_CHOSEN = "casino.language"
_ON_THE_WAY_IN = "language_just_chosen"
"""A cookie. It tells a visitor's own choice from one that an earlier login left in this browser."""
_HOUR = 60 * 60
_YEAR = 365 * 24 * _HOUR


def is_back_office(request: HttpRequest) -> bool:
    """The back office is in English alone."""
    return request.path_info.startswith("/admin/")


def in_cookie(request: HttpRequest) -> str:
    code = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, "")
    return code if code in languages.names() else ""


def just_chosen(request: HttpRequest) -> str:
    """Empty unless the visitor chose it on their way in."""
    return in_cookie(request) if request.COOKIES.get(_ON_THE_WAY_IN) else ""


def choose(request: HttpRequest, code: str) -> None:
    if code not in languages.names():
        raise Refusal(Code.INVALID, "There is no such language.", field="language")
    if isinstance(request.user, User):
        User.objects.filter(pk=request.user.pk).update(language=code)
    else:
        request.META[_ON_THE_WAY_IN] = True
    request.META[_CHOSEN] = code


def follow(request: HttpRequest, user: User) -> None:
    """Carry on in the account's language, which may have been chosen on another device."""
    if user.language in languages.names() and not request.path_info.startswith(("/admin/", "/api/")):
        translation.activate(user.language)
        request.META[_CHOSEN] = user.language


def adopt(request: HttpRequest, user: User, **_: object) -> None:
    """At sign-in, a choice that was made on the way in is the newest, so the account takes it."""
    if code := just_chosen(request):
        user.language = code
        User.objects.filter(pk=user.pk).update(language=code)
        request.META[_ON_THE_WAY_IN] = False
    follow(request, user)


def note_browser(request: HttpRequest, user: User, **_: object) -> None:
    """Most people never choose, since their browser has chosen for them. Their mail should match their pages."""
    code = languages.accepted(request.META.get("HTTP_ACCEPT_LANGUAGE", ""))
    if code and code != user.browser_language:
        user.browser_language = code
        User.objects.filter(pk=user.pk).update(browser_language=code)


def keep_in_cookie(request: HttpRequest, response: HttpResponse) -> None:
    def keep(name: str, value: str, seconds: int) -> None:
        secure = settings.SESSION_COOKIE_SECURE
        response.set_cookie(name, value, seconds, secure=secure, httponly=True, samesite="Lax")

    code = request.META.get(_CHOSEN)
    if code and code != in_cookie(request):
        keep(settings.LANGUAGE_COOKIE_NAME, code, _YEAR)
    if request.META.get(_ON_THE_WAY_IN):
        keep(_ON_THE_WAY_IN, "1", _HOUR)
    elif _ON_THE_WAY_IN in request.META:
        response.delete_cookie(_ON_THE_WAY_IN, samesite="Lax")
