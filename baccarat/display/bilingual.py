"""Text in the page's language, followed by the same in a scoreboard's second language."""

from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import ParamSpec, TypeVar, cast

from django.utils import translation
from django.utils.html import conditional_escape, format_html
from django.utils.safestring import SafeString

from accounts.core import languages

P = ParamSpec("P")
T = TypeVar("T")


def each(make: Callable[[], T]) -> list[T]:
    """What `make` gives in each language that is shown."""
    made = [make()]
    for code in languages.shown()[1:]:
        with translation.override(code):
            made.append(make())
    return made


def joined(first: str, second: str = "") -> SafeString:
    """Text that reads the same in both languages is shown once."""
    if second in ("", first):
        return conditional_escape(first)
    code = languages.shown()[1]
    return format_html('{} <span class="second" lang="{}">{}</span>', first, code, second)


def both(say: Callable[[], str]) -> SafeString:
    return joined(*each(say))


def cached(function: Callable[P, T]) -> Callable[P, T]:
    """`lru_cache` for a function of positional arguments whose result holds text. Languages are kept apart."""

    @lru_cache(maxsize=256)
    def kept(shown: tuple[str, ...], *arguments: Hashable) -> T:
        return cast("Callable[..., T]", function)(*arguments)

    return cast("Callable[P, T]", wraps(function)(lambda *arguments: kept(languages.shown(), *arguments)))
