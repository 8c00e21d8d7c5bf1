"""From a file's text to rows of cells, whatever saved it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice, takewhile
from typing import NamedTuple

from accounts.core.sheets.errors import UnreadableError
from accounts.core.sheets.text import SEPARATORS, declared_separator
from accounts.core.typed import numerals
from baccarat.recordings import cells, headings

SAMPLE_ROWS = 50
SAMPLE_CHARACTERS = 20_000
_NOTHING = re.compile(r"-+|n/?a|none|null|```\w*", re.IGNORECASE)
# Not the heading "#", the row number "#12", or a spreadsheet's error such as "#N/A".
_COMMENT = re.compile(r"\s*#(?!\s*[,;\t|]|[0-9]|N/A|[A-Z/0]+[!?])(?=\s*\S)")
_SHOE_TITLE = re.compile(r"shoe ?(?:no\.? ?)?#?([0-9]+)[.:]?", re.IGNORECASE)


class Row(NamedTuple):
    line: int
    cells: tuple[str, ...]
    """Without the empty cells at the end of the row."""
    shoe: str = ""
    """The name of the row's shoe, taken from a line such as "Shoe 2" above it."""

    def at(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def of_text(text: str) -> Iterator[Row]:
    declared, text = declared_separator(text)
    return _split(text, declared or max(SEPARATORS, key=lambda each: _fit(text[:SAMPLE_CHARACTERS], each)))


def of_values(lines: Iterable[tuple[int, Iterable[str]]]) -> Iterator[Row]:
    """Without comments and empty rows."""
    for line, values in lines:
        found = list(map(_clean, takewhile(lambda value: not _COMMENT.match(value), values)))
        while found and not found[-1]:
            found.pop()
        if found:
            yield Row(line, tuple(found))


def under_shoe_titles(rows: list[Row]) -> list[Row]:
    """Gives each row the shoe named above it. A single such line is only the file's title."""
    shoe, titled = "", []
    for row in rows:
        if len(row.cells) == 1 and (title := _SHOE_TITLE.fullmatch(row.cells[0])):
            shoe = title[1]
        else:
            titled.append(row._replace(shoe=shoe) if shoe else row)
    return titled if titled and len(rows) - len(titled) > 1 else rows


@lru_cache(maxsize=4096)
def _clean(value: str) -> str:
    text = numerals.plain(value)
    if "#" in text and cells.has_play(before_comment := text.partition("#")[0].strip()):
        return before_comment
    return "" if _NOTHING.fullmatch(text) else text


def _fit(text: str, separator: str) -> tuple[bool, int, int, int]:
    """Scores a separator: by a heading for each hand, then by the cards and outcomes found, then by even rows."""
    lines = islice(filter(str.strip, text.split("\n")), SAMPLE_ROWS)
    split = (next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines)
    sample = [row.cells for row in of_values(enumerate(split))]
    names_hands = any({headings.read(cell).kind for cell in row} >= set(headings.HANDS) for row in sample)
    freed = sum(len(cells.cards(cell) or cells.outcomes(cell)) for row in sample for cell in row)
    widths = Counter(len(row) for row in sample if len(row) > 1)
    return names_hands, freed, widths.total(), max(widths.values(), default=0)


def _split(text: str, separator: str) -> Iterator[Row]:
    lines = ("\n" if _COMMENT.match(line) else line for line in io.StringIO(text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)

    def numbered() -> Iterator[tuple[int, list[str]]]:
        line = 1
        try:
            for values in reader:
                if reader.line_num > line and any(map(swallows_a_row, values)):
                    raise UnreadableError("a quotation mark is not closed", line)
                yield line, values
                line = reader.line_num + 1
        except csv.Error:
            raise UnreadableError(
                "a quotation mark is not closed, or the line is too long to be a row", line
            ) from None

    def swallows_a_row(value: str) -> bool:
        return any(map(cells.has_play, re.split(f"[\n{re.escape(separator)}]", value.partition("\n")[2])))

    return of_values(numbered())
