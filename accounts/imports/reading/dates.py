"""A column of dates. The order of day, month and year is decided from all its values, and never guessed."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from datetime import date, timedelta
from functools import cache

from babel.dates import get_month_names

from accounts.core.sheets.workbooks import text_of
from accounts.core.typed import numerals
from accounts.imports.reading.grids import Cell
from accounts.imports.reading.results import CellError, shown

ORDERS = {"dmy": "day, month, year", "mdy": "month, day, year", "ymd": "year, month, day"}
_EXCEL_DAY_ZERO = date(1899, 12, 30)
# A smaller number could be a year alone.
_SERIAL = re.compile(r"([1-9][0-9]{4}|[3-9][0-9]{3}|2958465)(?:[.,][0-9]+)?")
_TIME = re.compile(r"(?:t|,? )[0-9]{1,2}:[0-9]{2}(?::[0-9.]+)? ?(?:[ap]m)? ?(?:z|utc|gmt|[-+][0-9:]{2,5})?$")
_FILLER = re.compile(
    r"^(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\b"
    r"|(?<=[0-9])(?:st|nd|rd|th)\b|\b(?:of|de)\b"
)
_THREE_PARTS = re.compile(r"[ ,]*([0-9]{1,4}|[^\W\d]+)[-/., ]+([0-9]{1,2}|[^\W\d]+)[-/., ]+([0-9]{1,4})\.?")
_WITH_UNITS = re.compile(r"([0-9]{4}) ?[年년] ?([0-9]{1,2}) ?[月월] ?([0-9]{1,2}) ?[日일号號]?")
_LONGEST = 60


class Dates:
    def __init__(self, cells: Collection[Cell], latest_year: int, order: str = "") -> None:
        """A year of two digits is taken to be in the century that ends with `latest_year`."""
        self._latest_year = latest_year
        self._readings = {cell: self._read(cell) for cell in set(cells)}
        fits = Counter(each for cell in cells for each in self._readings[cell])
        most = max(fits.values(), default=0)
        self.orders = [order] if order else [each for each in ORDERS if fits[each] == most]
        self.is_open = not order and (
            most < sum(map(self.can_read, cells))
            or any(len(self._meanings(cell)) > 1 for cell in self._readings)
        )
        """Whether the values leave the order open, or disagree about it."""

    def read(self, cell: Cell) -> date:
        meanings, text = self._meanings(cell), shown(text_of(cell))
        if len(meanings) > 1:
            either = " or ".join(f"{day.day} {day:%B %Y}" for day in sorted(meanings))
            raise CellError(
                f"{text} is ambiguous: it could be {either}. Choose the order of the column's dates."
            )
        if meanings and self._readings[cell].keys() >= set(self.orders):
            return meanings.pop()
        if meanings:
            raise CellError(
                f"{text} does not fit the order of other dates in the column. Write them all alike."
            )
        if self.can_read(cell):
            raise CellError(
                f"{text} does not fit the column's order of {ORDERS[self.orders[0]]}. "
                "Correct the date, or choose another order."
            )
        raise CellError(f"{text} is not a date; write it like 1980-01-31.")

    def can_read(self, cell: Cell) -> bool:
        """In any order."""
        return bool(self._readings[cell])

    def _meanings(self, cell: Cell) -> set[date]:
        return {day for order, day in self._readings[cell].items() if order in self.orders}

    def _read(self, cell: Cell) -> dict[str, date]:
        """The date under each order that can read the cell. One that needs no order is the same under all."""
        if isinstance(cell, date):
            return dict.fromkeys(ORDERS, cell)
        text = _TIME.sub("", numerals.plain(text_of(cell)[:_LONGEST]).lower())
        if serial := _SERIAL.fullmatch(text):
            return dict.fromkeys(ORDERS, _EXCEL_DAY_ZERO + timedelta(int(serial[1])))
        if re.fullmatch("[0-9]{8}", text):
            return self._in_each_order(text[:4], text[4:6], text[6:]) or self._in_each_order(
                text[:2], text[2:4], text[4:]
            )
        spaced = re.sub(r"^([0-9]{1,2})([a-z]{3})([0-9]+)$", r"\1 \2 \3", _FILLER.sub("", text))
        found = _WITH_UNITS.fullmatch(text) or _THREE_PARTS.fullmatch(spaced)
        return self._in_each_order(*found.groups()) if found else {}

    def _in_each_order(self, first: str, second: str, third: str) -> dict[str, date]:
        parts = {"dmy": (third, second, first), "mdy": (third, first, second), "ymd": (first, second, third)}
        found = {order: day for order, each in parts.items() if (day := self._date(*each))}
        has_month_name = not (first + second).isdecimal()
        if has_month_name or len(first) == 4:
            # Spreadsheets write 31-Jan-30 with the day first.
            return dict.fromkeys(ORDERS, next(iter(found.values()))) if found else {}
        return found

    def _date(self, year: str, month: str, day: str) -> date | None:
        with suppress(ValueError, KeyError):
            if len(year) in (2, 4) and len(day) <= 2:
                number = int(month) if month.isdecimal() else _months()[_unaccented(month)]
                back = (self._latest_year - int(year)) % 100
                return date(int(year) if len(year) == 4 else self._latest_year - back, number, int(day))
        return None


def look_like_dates(cells: Collection[Cell]) -> bool:
    """Bare numbers do not count, though a column that is known to hold dates may have them."""
    dates = Dates(cells, 2000)
    return bool(cells) and all(dates.can_read(cell) and not text_of(cell).isdecimal() for cell in cells)


def may_be_swapped(cells: Collection[Cell]) -> bool:
    """A spreadsheet that expects the other order turns 3/4/1980 into the wrong date, and leaves 13/4/1980 as text."""
    real = [cell for cell in cells if isinstance(cell, date)]
    has_text = any(isinstance(cell, str) and re.match("[0-9]{1,2}[-/.][0-9]", cell) for cell in cells)
    return has_text and bool(real) and all(day.day <= 12 for day in real)


@cache
def _months() -> dict[str, int]:
    return {"sept": 9, "mrz": 3} | {
        _unaccented(name.lower().rstrip(".")): number
        for language in ("de", "es", "fr", "it", "nl", "pt", "en")
        for width in ("wide", "abbreviated")
        for context in ("format", "stand-alone")
        for number, name in get_month_names(width, context, language).items()
    }


def _unaccented(word: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word))
