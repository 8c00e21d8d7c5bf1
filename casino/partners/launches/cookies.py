"""A launched login's own set of cookies.

Django is shown these in place of the site's, under the site's names, and whatever it sets is renamed on the way
out. So sessions, CSRF, messages and the language work unchanged, and the site's own cookies are never touched.
"""

from functools import lru_cache
from http.cookies import Morsel, SimpleCookie
from typing import NamedTuple

from django.conf import settings
from django.core import signing
from django.http import HttpRequest, HttpResponse

TICKET = "ticket"
TRIAL = "trial"
"""Set only to learn whether a frame keeps cookies."""
_SHORT_NAMES = {settings.SESSION_COOKIE_NAME: "login", settings.CSRF_COOKIE_NAME: "csrf"}
_DJANGO_NAMES = {short: name for name, short in _SHORT_NAMES.items()}
_PLAIN = "plain_launch_"


class Ticket(NamedTuple):
    """Says which launch this browser came by. It outlasts the login, so that the page saying so can be framed."""

    launch_id: int
    user_id: int
    origins: list[str]
    """Used only while the database cannot be asked."""

    def signed(self) -> str:
        return signing.dumps(self, salt=__name__, compress=True)

    @staticmethod
    def among(cookies: dict[str, str]) -> "Ticket | None":
        try:
            return _unsigned(cookies[TICKET]) if TICKET in cookies else None
        except signing.BadSignature:
            return None


@lru_cache(maxsize=4096)
def _unsigned(signed: str) -> Ticket:
    """Every bet brings the same ticket. A bad one raises, and so is never kept."""
    return Ticket(*signing.loads(signed, salt=__name__))


class _Partitioned(Morsel[str]):
    """Python knows this attribute only from 3.14."""

    def OutputString(self, attrs: object = None) -> str:
        return f"{super().OutputString()}; Partitioned"  # not translated


def read(request: HttpRequest) -> dict[str, str]:
    """By the names that Django knows them by. Call it before `request.COOKIES` is replaced."""
    for prefix in _prefixes(request):
        if prefix + TICKET in request.COOKIES:
            own = {n.removeprefix(prefix): v for n, v in request.COOKIES.items() if n.startswith(prefix)}
            return {_DJANGO_NAMES.get(name, name): value for name, value in own.items()}
    return {}


def has_any(request: HttpRequest) -> bool:
    """Call it before `request.COOKIES` is replaced."""
    return any(name.startswith(tuple(_prefixes(request))) for name in request.COOKIES)


def rename(request: HttpRequest, response: HttpResponse) -> None:
    """Turn every cookie that the response sets into a launch's."""
    cookies, response.cookies = response.cookies, SimpleCookie()
    for name, cookie in cookies.items():
        is_deleted = cookie["max-age"] == 0
        # An ended login's key is harmless, and a late answer must not delete the key of the next launch.
        if not (is_deleted and name == settings.SESSION_COOKIE_NAME):
            _set(request, response, name, None if is_deleted else cookie.value)


def clear(request: HttpRequest, response: HttpResponse, names: set[str]) -> None:
    for name in names:
        _set(request, response, name, None)


def _prefixes(request: HttpRequest) -> list[str]:
    """A partitioned cookie must be Secure, which few clients allow on plain http. There each has a plain twin."""
    return ["__Host-launch_"] if request.is_secure() else ["launch_", _PLAIN]


def _set(request: HttpRequest, response: HttpResponse, name: str, value: str | None) -> None:
    """It lasts until the browser closes."""
    for prefix in _prefixes(request):
        cookie: Morsel[str] = Morsel() if prefix == _PLAIN else _Partitioned()
        cookie.set(prefix + _SHORT_NAMES.get(name, name), *response.cookies.value_encode(value or ""))
        cookie["path"], cookie["httponly"] = "/", True
        cookie["secure"] = prefix != _PLAIN
        cookie["samesite"] = "None" if cookie["secure"] else "Lax"  # not translated
        if value is None:
            cookie["max-age"] = 0
        response.cookies[cookie.key] = cookie
