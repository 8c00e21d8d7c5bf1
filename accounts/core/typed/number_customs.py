"""How a page's language and a currency's home country write money. Babel knows most of it."""

import re
import unicodedata
from functools import cache

from babel import Locale, UnknownLocaleError, numbers
from django.utils import translation

from accounts.core.typed import numerals

_YUAN = ("元", "圆", "圓", "块", "塊", "块钱", "塊錢")
# Everyday names that Babel does not list.
_NICKNAMES = {
    "CNY": (*_YUAN, "RMB", "人民币", "人民幣"),
    "HKD": (*_YUAN, "蚊", "港币", "港幣"),
    "MOP": (*_YUAN, "蚊", "$"),
    "TWD": (*_YUAN, "台币", "台幣"),
    "SGD": (*_YUAN, "S$"),
    "USD": ("US$", "美金"),
    "AUD": ("AU$",),
    "CAD": ("C$",),
    "CHF": ("Fr", "SFr"),
    "INR": ("Rs",),
    "JPY": ("円",),
    "KRW": ("원",),
    "KWD": ("KD",),
    "PHP": ("P",),
    "THB": ("บาท",),
    "VND": ("đ", "đồng", "VNĐ"),
}


def of_page() -> Locale:
    return _of_language(translation.get_language() or "en")


@cache
def _of_language(language: str) -> Locale:
    return Locale.parse(translation.to_locale(language))


@cache
def of_currency(code: str) -> Locale | None:
    """A currency's code begins with its country's. One that countries share, such as the euro, has no one custom."""
    if code not in numbers.get_territory_currencies(code[:2]) or code == "EUR":
        return None
    try:
        return Locale.parse(f"und_{code[:2]}")
    except UnknownLocaleError:
        return None


def point(locale: Locale) -> str:
    return numerals.plain(numbers.get_decimal_symbol(locale))


def gap(locale: Locale) -> str:
    """What groups thousands."""
    return numerals.plain(numbers.get_group_symbol(locale)) or " "


def counts_in_lakhs(locale: Locale) -> bool:
    return tuple(locale.decimal_formats[None].grouping) == (3, 2)


def counts_in_myriads(locale: Locale) -> bool:
    return locale.language in ("zh", "yue", "ja", "ko")


def is_currency_sign(character: str) -> bool:
    return unicodedata.category(character) == "Sc"


@cache
def currency_names(code: str, page: Locale) -> frozenset[str]:
    """The code, signs and words that mean this currency, in lower case."""
    names = set(_NICKNAMES.get(code, ()))
    for locale in filter(None, (_of_language("en"), page, of_currency(code))):
        names.add(numbers.get_currency_symbol(code, locale))
        for count in (None, 1, 2):
            name = numbers.get_currency_name(code, count, locale)
            names |= {name, name.split()[-1]} if locale.language == "en" else {name}
    names = {numerals.plain(name).lower() for name in names} - {code.lower(), ""}
    signs = {name[-1] for name in names if is_currency_sign(name[-1])}
    # The point in Rs.500 ends an abbreviation, and begins no decimals.
    abbreviated = {f"{name}." for name in names if re.fullmatch(r"[^\W\d]{2,3}|./", name)}
    return frozenset({code.lower(), *names, *signs, *abbreviated, *(name.rstrip(".") for name in names)})
