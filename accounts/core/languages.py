"""The languages that the casino speaks, and which of them is in use."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache

from django.conf import settings
from django.utils import translation
from django.utils.translation.trans_real import parse_accept_lang_header

from accounts.models import User

_second: ContextVar[tuple[str, ...]] = ContextVar("second_language", default=())


def names() -> dict[str, str]:
    """Each language's name for itself, by its code."""
    return dict(settings.LANGUAGES)


def current() -> str:
    return translation.get_language() or settings.LANGUAGE_CODE


def of(user: User) -> str:
    """The language for writing to someone who is not making the request."""
    known = (code for code in (user.language, user.browser_language) if code in names())
    return next(known, settings.CASINO_LANGUAGE)


@lru_cache(maxsize=256)
def accepted(header: str) -> str:
    """The best language for an `Accept-Language` header, or "" if it names none of ours."""
    for code, weight in parse_accept_lang_header(header):
        with suppress(LookupError):
            if weight:
                return translation.get_supported_language_variant(code)
    return ""


def listed(text: str) -> tuple[str, ...]:
    """The one or two languages of a `lang` parameter, such as "zh-hans,en", or else the current one."""
    found = dict.fromkeys(accepted(code) for code in text.split(",")[:2])
    return tuple(filter(None, found)) or (current(),)


@contextmanager
def showing(codes: Sequence[str]) -> Iterator[None]:
    """Use the first language. A scoreboard shows the second one beside it."""
    token = _second.set(tuple(codes[1:]))
    try:
        with translation.override(codes[0]):
            yield
    finally:
        _second.reset(token)


def shown() -> tuple[str, ...]:
    """Anything that keeps rendered text must keep it under this key."""
    return current(), *_second.get()
