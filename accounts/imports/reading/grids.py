"""From a file's bytes to numbered rows of cells."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date, datetime
from itertools import islice
from typing import NamedTuple

from accounts.core.sheets import workbooks
from accounts.core.sheets.errors import UnreadableError
from accounts.core.sheets.text import SEPARATORS, declared_separator, decode
from accounts.imports.reading import encodings, headings

MAX_MEGABYTES = 8
MAX_PLAYERS = 20_000
MAX_COLUMNS = 200
TOP_ROWS = 50
"""The header is among these."""
TOO_MANY = f"the file has more than {MAX_PLAYERS:,} rows; split it"
_MEND_QUOTES = "correct that line in a text editor"
_SAMPLE_CHARACTERS = 20_000
_MAX_LINES = 1_100_000  # A spreadsheet may save every one of its empty rows.
# Two ways to stop a spreadsheet from dropping zeros or running a formula.
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|'([-+=@0-9].*)""")
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u202a\u202c\u2060\ufeff"))

Cell = str | float | date
"""Only a workbook has numbers and dates."""


class Row(NamedTuple):
    number: int
    cells: tuple[Cell, ...]
    """Without the empty cells at its end."""

    def at(self, column: int) -> Cell:
        return self.cells[column] if column < len(self.cells) else ""


class Grid(NamedTuple):
    rows: list[Row]
    sheet: str = ""
    """Empty for a text file."""
    guessed_encoding: str = ""


def read(data: bytes, encoding: str) -> list[Grid]:
    """One for each visible sheet that is not empty."""
    if len(data) > MAX_MEGABYTES * 2**20:
        raise UnreadableError(f"the file is larger than {MAX_MEGABYTES} MB; split it")
    if workbooks.is_workbook(data):
        sheets = workbooks.sheets(data, as_shown=True)
        grids = [Grid(_rows(enumerate(values, 1)), name) for name, values in sheets if values]
    else:
        text, guessed = decode(data, encoding, encodings.likely(data))
        grids = [Grid(_rows(_split(text)), guessed_encoding=guessed)]
    return [grid for grid in grids if grid.rows]


def _rows(numbered: Iterable[tuple[int, list[str] | list[object]]]) -> list[Row]:
    rows: list[Row] = []
    for number, values in numbered:
        filled = [column for column, value in enumerate(values) if value != "" and str(value).strip()]
        if not filled:
            continue
        if filled[-1] >= MAX_COLUMNS:
            raise UnreadableError(
                f"there are more than {MAX_COLUMNS} columns; delete those that are not needed", number
            )
        if len(rows) >= MAX_PLAYERS + TOP_ROWS:
            raise UnreadableError(TOO_MANY)
        rows.append(Row(number, tuple(map(_cell, values[: filled[-1] + 1]))))
    return rows


def _cell(value: object) -> Cell:
    if isinstance(value, datetime):
        return value.date()
    if isinstance(value, date | float):
        return value
    text = " ".join(unicodedata.normalize("NFC", str(value)).translate(_INVISIBLE).split())
    text = text.replace("\0", "\ufffd")  # PostgreSQL cannot store it.
    kept = _KEPT_AS_TEXT.fullmatch(text)
    return (kept[1] or kept[2] or "") if kept else text


def _split(text: str) -> Iterator[tuple[int, list[str]]]:
    if text.count("\n") > _MAX_LINES:
        raise UnreadableError(TOO_MANY)
    separator, text = declared_separator(text)
    separator = separator or max(SEPARATORS, key=lambda each: _fit(text[:_SAMPLE_CHARACTERS], each))
    number = width = 0
    try:
        for number, values in enumerate(_reader(text, separator), 1):
            width = max(width, len(values))
            # A cell may have several lines, but not ones that look like rows.
            below = (value.partition("\n")[2] for value in values if "\n" in value)
            if any(lines.count(separator) >= max(width - 1, 1) for lines in below):
                raise UnreadableError(f"a quotation mark is not closed; {_MEND_QUOTES}", number)
            yield number, values
    except csv.Error:
        raise UnreadableError(
            f"a quotation mark is not closed, or a cell is too long; {_MEND_QUOTES}", number + 1
        ) from None


def _reader(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)


def _fit(text: str, separator: str) -> tuple[int, int, int]:
    """Scores a separator: by the headings that it frees, then by rows of one width."""
    sample: list[list[str]] = []
    with suppress(csv.Error):
        sample.extend(islice(filter(any, _reader(text, separator)), TOP_ROWS))
    known = max((sum(map(bool, map(headings.field_of, row))) for row in sample), default=0)
    widths = Counter(len(row) for row in sample if len(row) > 1)
    width, rows = widths.most_common(1)[0] if widths else (0, 0)
    return known, rows, width
