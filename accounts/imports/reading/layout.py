"""Finds a sheet's header, and what each column under it holds."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from accounts.core.sheets.workbooks import text_of
from accounts.imports.reading import amounts, dates, headings
from accounts.imports.reading.grids import TOP_ROWS, Cell, Grid, Row
from accounts.imports.reading.results import Column, Problem, shown

_NOTHING = re.compile(r"[-–—]*|n/a|null|\\N", re.IGNORECASE)
_EXAMPLES = 3
_LONGEST = 100


def is_empty(cell: Cell) -> bool:
    return isinstance(cell, str) and bool(_NOTHING.fullmatch(cell))


class Layout:
    def __init__(self, grid: Grid, chosen: dict[str, str]) -> None:
        self.grid = grid
        self._chosen = {headings.key(heading): field for heading, field in chosen.items()}
        self.header = self._find_header()
        below = (row for row in grid.rows if row.number > self.header.number)
        # A long sheet may repeat its header on each page.
        self.body = [row for row in below if row.cells != self.header.cells]
        # In a text file, a cell beyond the header comes of a stray separator.
        self.width = max(len(row.cells) for row in [self.header, *(self.body if grid.sheet else [])])
        self.headings = list(self._headings())
        self._fields = [self._field(column) for column in range(self.width)]
        self.places = {field: column for column, field in enumerate(self._fields) if field}

    def filled(self, column: int) -> Iterator[Cell]:
        return (cell for row in self.body if not is_empty(cell := row.at(column)))

    def cells_of(self, field: str) -> list[Cell]:
        return list(self.filled(self.places[field])) if field in self.places else []

    def columns(self) -> list[Column]:
        """Without those that have neither a heading nor a value."""
        found = [
            Column(heading, field, [text_of(cell)[:_LONGEST] for cell in islice(self.filled(at), _EXAMPLES)])
            for at, (heading, field) in enumerate(zip(self.headings, self._fields, strict=True))
        ]
        return [column for at, column in enumerate(found) if column.examples or self.header.at(at)]

    def problems(self) -> Iterator[Problem]:
        row = self.header.number
        if "username" not in self.places:
            yield Problem(row, "username", "No column is headed username. Choose the one that holds it.")
        for field, count in Counter(filter(None, self._fields)).items():
            if count > 1:
                yield Problem(
                    row, field, f"{count} columns hold {field}. Choose one, and leave the rest out."
                )
        for at, heading in enumerate(self.headings):
            is_unknown = not self._fields[at] and headings.key(heading) not in self._chosen
            if is_unknown and (what := self._might_hold(at)):
                advice = "Choose what it holds, or leave it out."
                yield Problem(row, heading, f"The unknown column {shown(heading)} may hold {what}. {advice}")

    def _might_hold(self, column: int) -> str:
        """What must never be left behind unnoticed, if no other column holds it."""
        heading, cells = self.headings[column], list(islice(self.filled(column), TOP_ROWS))
        if not cells:
            return ""
        if "excluded_until" not in self.places and headings.hints_at_exclusion(heading):
            return "exclusions"
        if "date_of_birth" not in self.places and dates.look_like_dates(cells):
            return "dates of birth or exclusions"
        if "balance" not in self.places and (
            headings.hints_at_money(heading) or amounts.look_like_amounts(cells)
        ):
            return "balances"
        return ""

    def _find_header(self) -> Row:
        """The row with the most known headings. Failing that, the first that is as full as most."""
        top = self.grid.rows[:TOP_ROWS]
        usual = Counter(map(_filled_count, top)).most_common(1)[0][0]

        def score(row: Row) -> tuple[int, bool]:
            texts = list(map(text_of, row.cells))
            known = {headings.field_of(text) or self._chosen.get(headings.key(text), "") for text in texts}
            # One known word alone may be a title, or a player called "user".
            is_full = _filled_count(row) >= usual
            count = len(known - {""})
            return count if count > 1 or (is_full and not any(map(_is_data, row.cells))) else 0, is_full

        return max(top, key=score)

    def _headings(self) -> Iterator[str]:
        """Each is different, so that a choice can name it."""
        seen = set()
        for column in range(self.width):
            heading = text_of(self.header.at(column))[:_LONGEST]
            if not heading or headings.key(heading) in seen:
                heading = f"{heading} (column {column + 1})" if heading else f"column {column + 1}"
            seen.add(headings.key(heading))
            yield heading

    def _field(self, column: int) -> str:
        if (chosen := self._chosen.get(headings.key(self.headings[column]))) is not None:
            return chosen
        field = headings.field_of(text_of(self.header.at(column)))
        return "" if field in self._chosen.values() else field


def _filled_count(row: Row) -> int:
    return sum(cell != "" for cell in row.cells)


def _is_data(cell: Cell) -> bool:
    return not isinstance(cell, str) or "@" in cell or cell[:1].isdecimal()
