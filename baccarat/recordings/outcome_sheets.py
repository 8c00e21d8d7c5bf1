"""Lists of outcomes with no cards: a round a line, or a shoe a line."""

import re
from collections.abc import Iterable, Iterator

from accounts.core.sheets.errors import UnreadableError
from baccarat.recordings import cells
from baccarat.recordings.headings import HANDS, Kind
from baccarat.recordings.recording import Recording
from baccarat.recordings.rows import Row
from baccarat.recordings.sheet import Sheet

NOT_AN_OUTCOME = "is not an outcome; write P, B or T"
_LABELLED = re.compile(r"((?:shoe ?)?#?[0-9]+)(?:[.:)] ?| )(.+)", re.IGNORECASE)


def with_labels_apart(rows: Iterable[Row]) -> Iterator[Row]:
    """Gives the number in "Shoe 1: P B B" a cell of its own."""
    for row in rows:
        found = _LABELLED.fullmatch(row.cells[0])
        is_labelled = found and any(map(cells.outcomes, found[2].split()))
        yield Row(row.line, (found[1], found[2], *row.cells[1:])) if found and is_labelled else row


def read(sheet: Sheet) -> list[Recording]:
    played = _outcome_columns(sheet)
    is_wide = any(sum(len(cells.outcomes(row.at(column))) for column in played) > 1 for row in sheet.body)
    shoe = _shoe_column(sheet, played, is_wide)
    sheet.leave_out(played, [*sheet.columns(Kind.COUP), *([] if shoe is None else [shoe])], NOT_AN_OUTCOME)
    if is_wide and shoe is None and len(sheet.body) > 1 and not sheet.body[-1].shoe:
        sheet.notes.append("Read line by line as one shoe. If each line is a shoe, put its number first.")
    found: dict[int, Recording] = {}
    for row, recording in sheet.by_shoe(played, shoe):
        for cell in filter(None, map(row.at, played)):
            if not (outcomes := cells.outcomes(cell)):
                raise UnreadableError(f"{cells.shown(cell)} {NOT_AN_OUTCOME}", row.line)
            found.setdefault(id(recording), recording).outcomes += outcomes
    return list(found.values())


def _outcome_columns(sheet: Sheet) -> list[int]:
    holding = [column for column in range(sheet.width) if sheet.holds(column, cells.outcomes)]
    winners = [column for column in sheet.columns(Kind.WINNER) if column in holding]
    played = [column for column in holding if column in winners[:1] or _has_no_name(sheet, column)]
    if not played or winners[1:]:
        played = holding
    # Beside the winner, a second named column of P and B may be a bet or a forecast.
    names = {sheet.names[column] for column in played}
    if not sheet.header and sheet.titles and len(sheet.titles[-1].cells) > 2:
        names = {sheet.titles[-1].at(column) for column in played}
    if not played or len({re.sub(r"[\W\d]", "", name) for name in names} - {""}) > 1:
        raise UnreadableError("it is not clear which column holds the outcomes; name only that one Winner")
    if all(sheet.headings[column].kind in HANDS for column in played):
        raise UnreadableError("it is not clear which column holds the outcomes; name it Winner")
    return played


def _has_no_name(sheet: Sheet, column: int) -> bool:
    return sheet.headings[column].kind is Kind.UNNAMED or sheet.names[column][-1].isdecimal()


def _shoe_column(sheet: Sheet, played: list[int], is_wide: bool) -> int | None:
    """A number before several outcomes is a shoe's. Before one it is a coup's, unless it repeats."""
    if named := sheet.columns(Kind.SHOE):
        return named[0]
    before = [column for column in sheet.columns(Kind.UNNAMED, Kind.COUP) if column < played[0]]
    for column in before:
        labels = sheet.filled(column)
        is_numbered = labels and all(
            re.fullmatch(r"(?i)(?:shoe ?)?#?[0-9]+[.:)]?", label) for label in labels
        )
        if is_numbered and (is_wide or labels[1:2] == labels[:1]):
            return column
    return next((column for column in before if is_wide and sheet.filled(column)), None)
