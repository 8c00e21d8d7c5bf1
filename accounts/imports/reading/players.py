"""Reads a whole file: its players, every error, and what it leaves open."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import Any

from accounts.core import money
from accounts.core.sheets.errors import UnreadableError
from accounts.core.sheets.workbooks import text_of
from accounts.imports.reading import dates, encodings, grids, headings
from accounts.imports.reading.fields import Fields, legal_name
from accounts.imports.reading.grids import Row
from accounts.imports.reading.layout import Layout
from accounts.imports.reading.results import CellError, Choices, Player, Problem, Reading, shown
from accounts.models.people import name_key

_TOTAL = re.compile(r"(?:(?:grand |page |sub[- ]?)?totals?|sum|[合总總小][计計]) ?:?", re.IGNORECASE)
_REMARK = re.compile(r"#(?: |$)")


def read(data: bytes, choices: Choices, today: date) -> Reading:
    reading = Reading()
    try:
        layout = _layout(data, choices, reading)
    except UnreadableError as error:
        reading.errors.append(Problem.of_file(error))
        if not reading.sheets and "encoding" in str(error):
            reading.questions.append("encoding")
        return reading
    reading.columns, reading.errors = layout.columns(), list(layout.problems())
    if "username" in layout.places:
        fields = Fields(layout, choices, today)
        _read_rows(layout, fields, reading)
        reading.questions += [field for field, column in fields.dates.items() if column.is_open]
        reading.questions += ["decimal_mark"] * fields.amounts.is_open
        reading.notes += _notes(layout, fields, reading)
    if not reading.players and not reading.errors:
        message = "There are no players under the header. Check that this is the right file."
        reading.errors.append(Problem(layout.header.number, None, message))
    return reading


def _layout(data: bytes, choices: Choices, reading: Reading) -> Layout:
    found = grids.read(data, choices.encoding)
    if not found:
        raise UnreadableError("the file is empty; save or export it again")
    reading.sheets = [grid.sheet for grid in found if grid.sheet]
    layouts = [Layout(grid, choices.columns) for grid in found if choices.sheet in ("", grid.sheet)]
    layouts = [layout for layout in layouts if "username" in layout.places] or layouts
    if len(layouts) != 1:
        reading.questions.append("sheet")
        names = ", ".join(map(shown, reading.sheets)) or "this file has none"
        raise UnreadableError(f"choose the sheet that holds the players: {names}")
    (layout,) = layouts
    if len(layout.body) > grids.MAX_PLAYERS:
        raise UnreadableError(grids.TOO_MANY)
    if others := [shown(name) for name in reading.sheets if name != layout.grid.sheet]:
        reading.notes.append(f"Sheets not read: {', '.join(others)}.")
    if guessed := layout.grid.guessed_encoding:
        reading.questions.append("encoding")
        name = encodings.NAMES.get(guessed, guessed)
        reading.notes.append(
            f"The file's encoding was guessed to be {name}. Check that the names look right."
        )
    return layout


def _read_rows(layout: Layout, fields: Fields, reading: Reading) -> None:
    body = [row for row in layout.body if len(row.cells) > 1 or not _REMARK.match(text_of(row.cells[0]))]
    total = body.pop() if len(body) > 1 and _is_total(body[-1], layout) else None
    first_rows: dict[tuple[str, str], int] = {}
    ended = 0
    for row in body:
        values, problems = _read_row(row, layout, fields)
        for field in ("username", "member_number"):
            if field in values:
                first = first_rows.setdefault((field, name_key(values[field])), row.number)
                if first != row.number:
                    message = f"Row {first} has {shown(values[field])} too. Change or remove one of the rows."
                    problems.append(Problem(row.number, field, message))
        if values.get("excluded_until", fields.today) < fields.today:
            del values["excluded_until"]
            ended += 1
        reading.errors += problems
        if not problems:
            reading.players.append(Player(row.number, **values))
    if ended:
        reading.notes.append(f"Exclusions that have already ended, and are not carried over: {ended:,}.")
    if total:
        _check_total(total, layout, fields, reading)


def _read_row(row: Row, layout: Layout, fields: Fields) -> tuple[dict[str, Any], list[Problem]]:
    if _is_total(row, layout):
        message = "This row looks like a total. Remove it, or give a player of that name an email address."
        return {}, [Problem(row.number, None, message)]
    if len(row.cells) > layout.width:
        message = "The row has more cells than the header. Put quotation marks around a value with a separator in it."
        return {}, [Problem(row.number, None, message)]
    values, problems = {}, []
    for field, column in layout.places.items():
        try:
            if (value := fields.read(field, row.at(column))) is not None:
                values[field] = value
        except CellError as error:
            problems.append(Problem(row.number, field, str(error)))
    joined = " ".join(values.pop(part) for part in ("first_name", "last_name") if part in values)
    try:
        values.setdefault("name", legal_name(joined))
    except CellError as error:
        problems.append(Problem(row.number, "name", str(error)))
    return values, problems


def _is_total(row: Row, layout: Layout) -> bool:
    """The word Total and a balance, which must not become a player with everyone's money."""
    balance = layout.places.get("balance")
    if balance is None or row.at(balance) == "":
        return False
    words = [text_of(cell) for column, cell in enumerate(row.cells) if column != balance and cell != ""]
    return bool(words) and bool(_TOTAL.fullmatch(words[0])) and not any("@" in word for word in words)


def _check_total(row: Row, layout: Layout, fields: Fields, reading: Reading) -> None:
    if reading.errors:
        return
    with suppress(CellError):
        if fields.amounts.read(row.at(layout.places["balance"])) == reading.total:
            reading.notes.append(f"Row {row.number} is a total, and the balances add up to it.")
            return
    message = (
        f"This row looks like a total, but the balances above it add up to {money.display(reading.total)}. "
        "Look for a missing row or a wrong balance, or remove this row if it is out of date."
    )
    reading.errors.append(Problem(row.number, "balance", message))


def _notes(layout: Layout, fields: Fields, reading: Reading) -> Iterator[str]:
    if unread := [shown(column.heading) for column in reading.columns if not column.field]:
        yield f"Columns left out: {', '.join(unread)}."
    for field, column in fields.dates.items():
        title = headings.FIELDS[field]
        if len(column.orders) == 1 and layout.cells_of(field):
            yield f"{title} is read as {dates.ORDERS[column.orders[0]]}."
        if dates.may_be_swapped(layout.cells_of(field)):
            yield f"{title} mixes real dates with text. Check that no spreadsheet has swapped days and months."
    if count := sum(player.date_of_birth is None for player in reading.players):
        yield f"Players with no date of birth, whose age is not checked: {count:,}."
    if count := sum(not player.email for player in reading.players):
        yield f"Players with no email address, who need an administrator to set a password: {count:,}."
