"""Reads the number in an amount that a person typed. What could mean two things is refused, never guessed."""

import re
from decimal import Decimal, localcontext

from babel import numbers

from accounts.core.refusals import Code, Refusal
from accounts.core.typed import number_customs as customs
from accounts.core.typed import numerals

_UNGROUPED = re.compile(r"(?P<whole>[0-9]*)(?:(?P<mark>[.,\u066b])(?P<fraction>[0-9]*))?")
_GROUPED = re.compile(
    r"(?P<whole>[1-9][0-9]{0,2}(?P<gap>[,.' ])(?:[0-9]{3}(?P=gap))*[0-9]{3})"
    r"(?:(?!(?P=gap))[.,\u066b](?P<fraction>[0-9]*))?"
)
_IN_LAKHS = re.compile(r"(?P<whole>[1-9][0-9]?(?P<gap>,)(?:[0-9]{2},)+[0-9]{3})(?:\.(?P<fraction>[0-9]*))?")
_HAN_DIGITS = str.maketrans("〇一二三四五六七八九", "0123456789")
# Traditional forms, those written on cheques, and Korean units.
_HAN_VARIANTS = str.maketrans(
    "零两兩壹贰貳叁參肆伍陆陸柒捌玖拾佰仟萬億천만억", "〇二二一二二三三四五六六七八九十百千万亿千万亿"
)
# 两三百 is two or three hundred, not 23 hundred.
_HAN_RANGE = re.compile("[一二三四五六七八九]{2}[十百千万亿]")
_UNITS = {"亿": 8, "万": 4, "千": 3, "百": 2, "十": 1}


def read(text: str, code: str, places: int) -> Decimal:
    """In major units. The text has been through `numerals.plain`, and is short.

    >>> [str(read(text, "USD", 2)) for text in ("$1,000", "-10,50", "25. dollars")]
    ['1000', '-10.50', '25']
    """
    # The default precision would round a long number.
    with localcontext(prec=10 * len(text) + 10):
        return _Reader(text, code, places).amount()


class _Reader:
    def __init__(self, text: str, code: str, places: int) -> None:
        self.text, self.code, self.places = text, code, places
        self.page = customs.of_page()
        home = customs.of_currency(code)
        self.locales = [self.page, home] if home else [self.page]

    def amount(self) -> Decimal:
        sign, number = self._without_currency()
        if any(map(customs.counts_in_myriads, self.locales)):
            number = number.translate(_HAN_VARIANTS)
            if _HAN_RANGE.search(number):
                raise self._unreadable()
            value = self._with_units(number.translate(_HAN_DIGITS))
        else:
            value = self._number(number)
        return value.copy_negate() if sign == "-" else value

    def _without_currency(self) -> tuple[str, str]:
        """The sign may stand on either side of the currency: -$5 or $-5."""
        names = sorted(customs.currency_names(self.code, self.page), key=len, reverse=True)
        sign, rest = _split_sign(self.text.lower())
        rest = rest.removeprefix(next(filter(rest.startswith, names), "")).lstrip()
        if not sign:
            sign, rest = _split_sign(rest)
        # The k of 5k is more likely a thousand than a kyat.
        endings = (name for name in names if len(name) > 1 or not (name.isascii() and name.isalpha()))
        rest = rest.removesuffix(next(filter(rest.endswith, endings), "")).rstrip()
        # A dash stands for no minor units: 25,- in Europe and 500/- in India.
        return sign, re.sub(r"(?<=[0-9])[.,/]-{1,2}$", "", rest)

    def _with_units(self, text: str) -> Decimal:
        """Such as 2万, 1.5万 or 3万5千."""
        unit = next((unit for unit in _UNITS if unit in text), None)
        if unit is None:
            return self._number(text)
        zeros = _UNITS[unit]
        count, _, rest = (part.strip() for part in text.partition(unit))
        value = Decimal(1) if unit == "十" and count in ("", "0") else self._with_units(count)
        if not rest:
            return value.scaleb(zeros)
        if rest.isdecimal() and len(rest) < zeros and not rest.startswith("0"):
            # In speech 2万5 is 25,000.
            raise Refusal(Code.INVALID_AMOUNT, "{text} is ambiguous: write it all in digits.", text=self.text)
        remainder = self._with_units(rest)
        if value != value.to_integral_value() or remainder >= 10**zeros:
            raise self._unreadable()
        return value.scaleb(zeros) + remainder

    def _number(self, text: str) -> Decimal:
        if (found := _UNGROUPED.fullmatch(text)) and (found["whole"] or found["fraction"]):
            whole, mark, fraction = found["whole"], found["mark"], found["fraction"] or ""
            if self._groups_thousands(whole, mark, fraction):
                return Decimal(whole + fraction)
            return Decimal(f"0{whole}.{fraction}")
        found = _GROUPED.fullmatch(text)
        if not found and any(map(customs.counts_in_lakhs, self.locales)):
            found = _IN_LAKHS.fullmatch(text)
        if not found:
            raise self._unreadable()
        return Decimal(f"{found['whole'].replace(found['gap'], '')}.{found['fraction'] or ''}")

    def _groups_thousands(self, whole: str, mark: str, fraction: str) -> bool:
        """Whether a number's only comma or point groups thousands, rather than beginning decimals."""
        if not fraction or not whole.strip("0") or mark == numerals.ARABIC_POINT:
            return False
        is_point = mark == customs.point(self.page)
        is_gap = mark in map(customs.gap, self.locales)
        fits = len(fraction) <= self.places
        if len(fraction) != 3:
            # 1,0000 is no way to write one dollar: it is a slip, or counts in myriads.
            if is_point or fits or len(fraction.rstrip("0")) > self.places:
                return False
        elif is_point and fits:
            return False
        elif _GROUPED.fullmatch(whole + mark + fraction):
            if is_gap and not (fits and mark in map(customs.point, self.locales)):
                return True
        elif is_point and not is_gap:
            return False
        raise self._ambiguous(whole, fraction)

    def _ambiguous(self, whole: str, fraction: str) -> Refusal:
        decimals = fraction.rstrip("0")
        if len(decimals) > self.places:
            message = (
                "{text} is ambiguous: write {digits} if the separator groups thousands; "
                "as decimals it is finer than {unit:f}."
            )
        else:
            message = (
                "{text} is ambiguous: write {digits} if the separator groups thousands; "
                "write {as_decimals} if it begins decimals."
            )
        return Refusal(
            Code.INVALID_AMOUNT,
            message,
            text=self.text,
            digits=whole + fraction,
            unit=Decimal(1).scaleb(-self.places),
            as_decimals=f"{whole}.{decimals.ljust(self.places, '0')}".rstrip("."),
        )

    def _unreadable(self) -> Refusal:
        own = customs.currency_names(self.code, self.page)
        for word in re.findall(r"[^-+0-9.,' ]+", self.text):
            has_sign = any(map(customs.is_currency_sign, word))
            if (
                word.isprintable()
                and word.lower() not in own
                and (has_sign or numbers.is_currency(word.upper()))
            ):
                message = "{word} is another currency: amounts here are in {currency}."
                return Refusal(Code.INVALID_AMOUNT, message, word=word, currency=self.code)
        message = "{text!r} is not an amount; write it like {example:f}."
        return Refusal(
            Code.INVALID_AMOUNT, message, text=self.text, example=Decimal(2550).scaleb(-self.places)
        )


def _split_sign(text: str) -> tuple[str, str]:
    return (text[0], text[1:].lstrip()) if text.startswith(("-", "+")) else ("", text)
