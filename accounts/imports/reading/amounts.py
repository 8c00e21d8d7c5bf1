"""A column of amounts. Its other values say whether 1.200 has decimals or thousands."""

import re
from collections.abc import Collection
from datetime import date
from decimal import Decimal

from accounts.core import money
from accounts.core.refusals import Refusal
from accounts.core.sheets.workbooks import text_of
from accounts.core.typed import numerals
from accounts.imports.reading.grids import Cell
from accounts.imports.reading.results import CellError, shown

MARKS = {".": "point", ",": "comma"}
_OTHER = {".": ",", ",": "."}
_DIGITS = re.compile(r"[0-9](?:[0-9.,' ]*[0-9])?")
_EITHER_WAY = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_IN_LAKHS = re.compile(r"[1-9][0-9]?,(?:[0-9]{2},)+[0-9]{3}(?:\.[0-9]+)?")
_AS_COMPUTED = re.compile(r"-?[0-9]{1,15}[.,][0-9]{7,30}|-?[0-9](?:[.,][0-9]{1,20})?[eE][-+]?[0-9]{1,2}")
# A spreadsheet's scientific format rounds to three digits.
_ROUNDED = re.compile(r"[1-9][.,][0-9]{2}[eE]\+?0*[1-9][0-9]*")
_IN_ACCOUNTS = re.compile(r"([^0-9(]*)\((.*)\)(.*)|(.*[0-9]) ?-")
_NOISE = Decimal("0.0001")
"""Of a minor unit. A spreadsheet's binary arithmetic misses by far less, and a person by far more."""


class Amounts:
    def __init__(self, cells: Collection[Cell], decimal_mark: str = "") -> None:
        numbers = [_digits(numerals.plain(cell)) for cell in set(cells) if isinstance(cell, str)]
        marks = set(filter(None, map(_decimal_mark, numbers)))
        self.is_open = not decimal_mark and len(marks) != 1 and any(map(_EITHER_WAY.fullmatch, numbers))
        self._is_mixed = len(marks) > 1
        self._mark = decimal_mark or (marks.pop() if len(marks) == 1 else "")

    def read(self, cell: Cell) -> int:
        if isinstance(cell, date):
            raise CellError(
                f"{cell} is a date, not an amount. Format the column as numbers, and type it again."
            )
        try:
            if isinstance(cell, float):
                return _without_noise(Decimal(f"{cell:.15g}"))
            return self._from_text(numerals.plain(cell))
        except Refusal as refusal:
            advice = (
                ""
                if "write" in refusal.detail.lower()
                else " Put the amount that the wallet should open with."
            )
            raise CellError(refusal.detail + advice) from None

    def _from_text(self, text: str) -> int:
        if _ROUNDED.fullmatch(text):
            raise CellError(f"{shown(text)} may have lost digits. Save the column as plain numbers.")
        if _AS_COMPUTED.fullmatch(text):
            return _without_noise(Decimal(text.replace(",", ".")))
        if re.fullmatch(r"[^\w\s]{1,3} ?-", text):  # How accounts show nothing: $ -
            text = text.removesuffix("-") + "0"
        if negative := _IN_ACCOUNTS.fullmatch(text):
            text = "-" + "".join(negative.groups(""))
        digits = _digits(text)
        if _IN_LAKHS.fullmatch(digits):
            text = text.replace(digits, digits.replace(",", ""))
        elif self._mark and re.fullmatch(rf"[0-9]+[{self._mark}][0-9]+", digits):
            whole, fraction = digits.split(self._mark)
            # Without three decimals, it cannot be taken for thousands.
            fraction = fraction.rstrip("0")
            text = text.replace(digits, f"{whole}.{fraction}{'0' * (len(fraction) in (0, 3))}")
        elif _EITHER_WAY.fullmatch(digits) and self._mark:
            text = text.replace(digits, digits.replace(_OTHER[self._mark], ""))
        elif _EITHER_WAY.fullmatch(digits) and self._is_mixed:
            raise CellError(
                f"{shown(text)} is ambiguous, since the column has decimal points and decimal commas. "
                "Choose the decimal mark, or write them all alike."
            )
        return money.from_typed(text)


def look_like_amounts(cells: Collection[Cell]) -> bool:
    """Whole numbers alone do not count, since so many other things are numbered."""
    texts = list(map(text_of, cells))
    are_numbers = all(re.fullmatch(r"\D{0,4}[0-9][0-9.,' ]*\D{0,4}", text) for text in texts)
    return are_numbers and any(re.search(r"[0-9][.,][0-9]{1,2}\D*$", text) for text in texts)


def _digits(text: str) -> str:
    found = _DIGITS.search(text)
    return found[0] if found else ""


def _decimal_mark(digits: str) -> str:
    """The mark that this number shows to begin decimals, if it shows any."""
    marks: list[str] = re.findall("[.,]", digits)
    if not marks or _EITHER_WAY.fullmatch(digits):
        return ""
    return _OTHER[marks[-1]] if marks.count(marks[-1]) > 1 else marks[-1]


def _without_noise(value: Decimal) -> int:
    if value.is_finite():
        units = value.scaleb(money.places())
        if abs(units - round(units)) < _NOISE:
            value = money.to_decimal(round(units))
    return money.from_text(f"{value:f}")
