"""Converts amounts between whole minor units, as they are stored, and decimal text. Nothing here rounds."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from babel import Locale, numbers
from django.conf import settings

from accounts.core import currency
from accounts.core.refusals import Code, Refusal
from accounts.core.typed import number_customs, numerals, typed_amounts

# Leaves room in a 64-bit column for the longest odds and for sums of very many amounts.
MAX_AMOUNT = 10**12
_MAX_TEXT = 40
_TOO_LONG = "That is too long to be an amount."
_PLAIN = re.compile(r"(?P<sign>[-+]?)(?P<whole>[0-9]*)(?:\.(?P<fraction>[0-9]+))?")


def places() -> int:
    """The digits after the decimal point in the casino's currency."""
    return currency.places()


def symbol() -> str:
    return numbers.get_currency_symbol(settings.CASINO_CURRENCY, number_customs.of_page())


def to_decimal(amount: int) -> Decimal:
    return Decimal(amount).scaleb(-places())


def to_text(amount: int) -> str:
    """The form used in JSON and CSV.

    >>> to_text(-7563)
    '-75.63'
    """
    return _text(amount, places())


@lru_cache(maxsize=4096)
def _text(amount: int, decimals: int) -> str:
    return f"{Decimal(amount).scaleb(-decimals):f}"


def display(amount: int) -> str:
    """As the reader's language writes it.

    >>> display(100050)
    '$1,000.50'
    """
    return _display(amount, settings.CASINO_CURRENCY, places(), places(), number_customs.of_page())


def short(amount: int) -> str:
    """Without decimals where they are all zero.

    >>> short(100000), short(150)
    ('$1,000', '$1.50')
    """
    shown = places() if amount % 10 ** places() else 0
    return _display(amount, settings.CASINO_CURRENCY, places(), shown, number_customs.of_page())


@dataclass(frozen=True)
class Amount:
    """Minor units among a refusal's values, to be displayed when the refusal is worded."""

    minor_units: int

    def __str__(self) -> str:
        return display(self.minor_units)


@lru_cache(maxsize=4096)
def _display(amount: int, code: str, decimals: int, shown: int, locale: Locale) -> str:
    # Use the number of decimals stored with the books, even where Babel has another for the currency.
    pattern = locale.currency_formats["standard"].pattern.replace(".00", f".{'0' * shown}".rstrip("."))
    value = Decimal(amount).scaleb(-decimals)
    return numbers.format_currency(value, code, pattern, locale, currency_digits=False)


def from_text(text: object) -> int:
    """Read the plain decimal string of JSON and CSV.

    >>> from_text("19.5")
    1950
    """
    if not isinstance(text, str):
        raise Refusal(Code.INVALID_AMOUNT, 'Write an amount as a decimal string, such as "10.00".')
    if len(text) > _MAX_TEXT:
        raise Refusal(Code.INVALID_AMOUNT, _TOO_LONG)
    match = _PLAIN.fullmatch(text)
    if not match or not (match["whole"] or match["fraction"]):
        message = "{text!r} is not an amount; write it like {example:f}."
        raise Refusal(Code.INVALID_AMOUNT, message, text=text, example=to_decimal(2550))
    fraction = (match["fraction"] or "").rstrip("0")
    if len(fraction) > places():
        message = "{text} is finer than {unit:f}, the smallest amount there is."
        raise Refusal(Code.INVALID_AMOUNT, message, text=text, unit=to_decimal(1))
    amount = int(f"0{match['whole']}{fraction.ljust(places(), '0')}")
    if amount > MAX_AMOUNT:
        message = "{text} is too large: no amount may pass {most}."
        raise Refusal(Code.INVALID_AMOUNT, message, text=text, most=Amount(MAX_AMOUNT))
    return -amount if match["sign"] == "-" else amount


def from_typed(typed: str) -> int:
    """Read an amount as people type it, by the page's language and the currency's customs.

    >>> [from_typed(typed) for typed in ("25", " $25 ", "1,000", "10,50", "1.000,50")]
    [2500, 2500, 100000, 1050, 100050]
    """
    text = numerals.plain(typed)
    if not text:
        raise Refusal(Code.INVALID_AMOUNT, "Enter an amount, such as {example:f}.", example=to_decimal(2550))
    if len(text) > _MAX_TEXT:
        raise Refusal(Code.INVALID_AMOUNT, _TOO_LONG)
    return from_text(f"{typed_amounts.read(text, settings.CASINO_CURRENCY, places()):f}")
