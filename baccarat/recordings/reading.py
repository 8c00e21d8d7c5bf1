"""Tells which layout a file has, and reads it."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from accounts.core.sheets import workbooks
from accounts.core.sheets.errors import UnreadableError
from accounts.core.sheets.text import decode
from baccarat.engine.notation import UnreadableCardsError, read_cards
from baccarat.recordings import card_sheets, cells, outcome_sheets, rows
from baccarat.recordings.headings import Kind
from baccarat.recordings.recording import Reading, Recording
from baccarat.recordings.rows import SAMPLE_ROWS, Row
from baccarat.recordings.sheet import Sheet

MAX_LINES = 300_000
MAX_CELLS = 1_000_000


def read(data: bytes, encoding: str | None = None) -> Reading:
    r"""
    >>> read(b"Player,Banker\n4s 5h,Kd Qc").recordings[0].cards
    ['4s', 'Kd', '5h', 'Qc']
    """
    if workbooks.is_workbook(data):
        return _read_workbook(data)
    text, guessed = decode(data, encoding)
    if text.count("\n") > MAX_LINES:
        raise UnreadableError(f"it has more than {MAX_LINES:,} lines; split it into shoes")
    try:
        return _read_plain_cards(text) or _read_sheet(rows.of_text(text))
    except UnreadableError as error:
        if not guessed:
            raise
        raise UnreadableError(
            f"{error} The file's encoding was guessed to be {guessed}; if that is wrong, name it with --encoding"
        ) from None


def _read_plain_cards(text: str) -> Reading | None:
    """Nothing but cards in dealing order, under at most a title."""
    try:
        cards = read_cards(text)
    except UnreadableCardsError:
        return None
    sample: list[Row] = []
    # Such a file need not be valid CSV.
    with suppress(UnreadableError):
        sample.extend(islice(rows.of_text(text[: rows.SAMPLE_CHARACTERS]), SAMPLE_ROWS))
    top = Sheet(sample)
    # A line of outcomes can pass for a title.
    loses_outcomes = any(sum(map(len, map(cells.outcomes, row.cells))) > 2 for row in sample[:1])
    if card_sheets.is_by_hand(top) or top.columns(Kind.BURN) or loses_outcomes or _is_reordered(top):
        return None
    card_sheets.refuse_unnamed_hands(top)
    return Reading([Recording(cards)])


def _is_reordered(sheet: Sheet) -> bool:
    return sheet.columns(Kind.CARDS) != sorted(sheet.columns(Kind.CARDS))


def _read_sheet(found: Iterable[Row]) -> Reading:
    every_row = rows.under_shoe_titles(list(outcome_sheets.with_labels_apart(found)))
    if len(every_row) * max((len(row.cells) for row in every_row), default=0) > MAX_CELLS:
        raise UnreadableError(f"it spans more than {MAX_CELLS:,} cells; split it into shoes")
    sheet = Sheet(every_row)
    if _has(sheet.body, cells.cards):
        by_hand = card_sheets.is_by_hand(sheet)
        recordings = card_sheets.by_hand(sheet) if by_hand else card_sheets.in_dealing_order(sheet)
    elif _has(sheet.body, cells.outcomes):
        recordings = outcome_sheets.read(sheet)
    elif sheet.header and not sheet.body:
        recordings = [Recording()]
    else:
        raise _no_play(sheet.body or every_row)
    return Reading(recordings, sheet.notes)


def _has(found: Iterable[Row], read: Callable[[str], object]) -> bool:
    return any(any(map(read, row.cells)) for row in found)


def _no_play(found: list[Row]) -> UnreadableError:
    for row in found:
        words = " ".join(row.cells).split()
        for word in words:
            if not cells.has_play(word):
                if any(map(cells.outcomes, words)) and not any(map(cells.cards, words)):
                    return UnreadableError(f"{cells.shown(word)} {outcome_sheets.NOT_AN_OUTCOME}", row.line)
                advice = ", or put # before a remark" if cells.is_remark(word) else ""
                return UnreadableError(f"{cells.shown(word)} {card_sheets.NOT_A_CARD}{advice}", row.line)
    return UnreadableError("it holds neither a list of cards nor a list of outcomes")


def _read_workbook(data: bytes) -> Reading:
    whole = Reading()
    for name, values in workbooks.sheets(data):
        found = list(rows.of_values(enumerate((map(workbooks.text_of, row) for row in values or []), 1)))
        called = f"Sheet {cells.shown(name)}"
        if values is None:
            whole.notes.append(f"{called} is hidden, and was not read.")
        elif any(cells.has_play(word) for row in found for cell in row.cells for word in cell.split()):
            try:
                reading = _read_sheet(found)
            except UnreadableError as error:
                raise UnreadableError(f"{called}: {str(error).removesuffix('.')}") from None
            whole.recordings += [replace(recording, sheet=name) for recording in reading.recordings]
            whole.notes += [f"{called}: {note}" for note in reading.notes]
        elif found:
            whole.notes.append(f"{called} has no cards or outcomes.")
    if not whole.recordings:
        raise UnreadableError("no visible sheet has cards, such as As or Td, or the outcomes P, B and T")
    return whole
