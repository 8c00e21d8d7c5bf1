"""Finds a sheet's titles, header and body, and checks what is to be left out of it."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import pairwise

from accounts.core.sheets.errors import UnreadableError
from baccarat.recordings import cells, headings
from baccarat.recordings.headings import HANDS, Heading, Kind
from baccarat.recordings.recording import Recording
from baccarat.recordings.rows import SAMPLE_ROWS, Row

_RUN_OF_OUTCOMES = re.compile(r"\b[PBT] [PBT]\b|[PBT]{3}")
_SHOE_WORD = re.compile(r"^(?:shoe)? ?#?", re.IGNORECASE)


class Sheet:
    def __init__(self, rows: Sequence[Row]) -> None:
        self.notes: list[str] = []
        self.header = next(filter(_is_header, _top(rows)), None)
        if self.header and len(self.header.cells) == 1 and not any(cells.has_play(row.at(0)) for row in rows):
            self.header = None  # A title such as "Results", above the rows' numbers.
        if self.header:
            start = rows.index(self.header) + 1
            self.titles = list(rows[: start - 1])
            if start < len(rows) and _numbers_the_cards(rows[start], self.header):
                start += 1
        else:
            start = next((place for place, row in enumerate(rows) if not _is_title(row)), len(rows))
            self.titles = list(rows[:start])
        # A long sheet may repeat its header on each page.
        self.body = [row for row in rows[start:] if not self.header or row.cells != self.header.cells]
        self.width = max((len(row.cells) for row in (*self.body, *filter(None, [self.header]))), default=0)
        self.names = [self.header.at(column) if self.header else "" for column in range(self.width)]
        self.headings = list(self._headings())
        self._winner_columns = self.columns(Kind.WINNER, Kind.UNNAMED)

    def _headings(self) -> Iterator[Heading]:
        last = Heading(Kind.UNNAMED)
        for column, heading in enumerate(map(headings.read, self.names)):
            # One heading may be merged over a hand's three cells.
            is_merged = heading.kind is Kind.UNNAMED and last.kind in HANDS and not last.place
            if not (is_merged and self.holds(column, cells.cards)):
                last = heading
            yield last

    def columns(self, *kinds: Kind) -> list[int]:
        """In the order that their headings give."""
        found = [column for column, heading in enumerate(self.headings) if heading.kind in kinds]
        if all(self.headings[column].place for column in found):
            found.sort(key=lambda column: self.headings[column].place)
        return found

    def holds(self, column: int, read: Callable[[str], object]) -> bool:
        return any(read(row.at(column)) for row in self.body)

    def filled(self, column: int) -> list[str]:
        return [cell for row in self.body if (cell := row.at(column))]

    def winners(self, row: Row) -> list[str]:
        """The cells that give the row's winner. A column called Result may instead hold what a bet won."""
        return [cell for cell in map(row.at, self._winner_columns) if cells.outcomes(cell)]

    def leave_out(self, played: Collection[int], used: Collection[int], advice: str) -> None:
        """Refuses a possible card or outcome outside these columns, since losing it would change later rounds."""
        for row in self.titles:
            if lost := next(filter(_has_cards, row.cells), None):
                raise UnreadableError(
                    f"{cells.shown(lost)} is above the header; put # before a title", row.line
                )
        unread = [c for c in range(self.width) if c not in played and c not in used and self.filled(c)]
        for column in unread:
            kind = self.headings[column].kind
            is_label = column < min(played) and len(self.body) > 1
            for row in self.body:
                if not (cell := row.at(column)) or kind is Kind.BURN:
                    continue
                if cells.cards(cell):
                    problem = f"{cells.shown(cell)} is in {self.title(column)}, which is not for cards"
                    raise UnreadableError(f"{problem}; name the columns Player, Banker or Cards", row.line)
                if kind is Kind.UNNAMED and not _is_harmless(cell, is_label):
                    raise UnreadableError(
                        f"{cells.shown(cell)} {advice}, or give its column a heading", row.line
                    )
        # Row numbers with no heading are not worth a note.
        if unread := [c for c in unread if self.names[c] or not all(map(cells.is_number, self.filled(c)))]:
            self.notes.append(f"Not read: {', '.join(map(self.title, unread))}.")

    def title(self, column: int) -> str:
        return f"column {cells.shown(self.names[column]) if self.names[column] else column + 1}"

    def by_shoe(self, played: Collection[int], shoe: int | None) -> Iterator[tuple[Row, Recording]]:
        """Each row with play in it, and its shoe's recording. A blank in the shoe's column continues the shoe."""
        recording, empty = Recording(), []
        numbers: list[tuple[int, int]] = []
        coup = next(iter(self.columns(Kind.COUP)), 0 if self.headings[0].kind is Kind.UNNAMED else None)
        for row in self.body:
            label = row.shoe or ("" if shoe is None else _SHOE_WORD.sub("", row.at(shoe)).rstrip(".:)"))
            if label not in ("", recording.shoe):
                _require_oldest_first(numbers)
                recording, numbers = Recording(shoe=label), []
            if any(map(row.at, played)):
                if coup is not None and coup != shoe and row.at(coup).isdecimal() and len(row.at(coup)) < 19:
                    numbers.append((int(row.at(coup)), row.line))
                yield row, recording
            elif lost := next(iter(self.winners(row)), None):
                raise UnreadableError(f"the winner is {cells.shown(lost)}, but there are no cards", row.line)
            else:
                empty.append(row.line)
        _require_oldest_first(numbers)
        if empty:
            lines = ", ".join(map(str, empty[:10])) + (f" and {len(empty) - 10:,} more" if empty[10:] else "")
            self.notes.append(f"No play on line{'s' * (len(empty) > 1)} {lines}.")


def _top(rows: Sequence[Row]) -> Iterator[Row]:
    """The rows that may be the header, the likeliest first: a title can look like one too."""
    above = []
    for row in rows[:SAMPLE_ROWS]:
        if any(map(cells.cards, row.cells)) or (any(map(cells.outcomes, row.cells)) and not _is_header(row)):
            break
        above.append(row)
    if not any(cells.cards(cell) for row in rows[:SAMPLE_ROWS] for cell in row.cells):
        # With no cards below it, "Player, Banker" is two outcomes.
        above = [row for row in above if _says_more_than_sides(row)]
    return iter(sorted(above, key=lambda row: (not _kinds(row) >= set(HANDS), -row.line)))


def _kinds(row: Row) -> set[Kind]:
    return {headings.read(cell).kind for cell in row.cells}


def _says_more_than_sides(row: Row) -> bool:
    if _kinds(row) & {Kind.WINNER, Kind.SHOE, Kind.COUP, Kind.CARDS}:
        return True
    return not any(map(cells.outcomes, row.cells))


def _is_header(row: Row) -> bool:
    kinds = _kinds(row)
    if kinds >= set(HANDS):
        return True
    if any(map(cells.outcomes, row.cells)):
        return False
    return bool(kinds & {Kind.CARDS, Kind.WINNER}) or (Kind.SHOE in kinds and _numbers_its_columns(row))


def _numbers_its_columns(row: Row) -> bool:
    """Whether a row numbers the rounds, as "Shoe, 1, 2, 3" does. The title "Shoe, 12" does not."""
    return any(re.fullmatch(r"\D*1", cell) for cell in row.cells) and len(row.cells) > 2


def _numbers_the_cards(row: Row, header: Row) -> bool:
    """Whether a row is a second line of headings, which numbers the cards under each merged heading."""
    return (
        "" in header.cells
        and all(
            cell in ("", "1", "2", "3", "1st", "2nd", "3rd") or headings.read(cell).kind is Kind.CARDS
            for cell in row.cells
        )
        and len(row.cells) > 3
    )


def _is_title(row: Row) -> bool:
    if any(map(cells.has_play, row.cells)) or _RUN_OF_OUTCOMES.search(row.cells[-1]):
        return False
    return cells.is_remark(" ".join(filter(None, row.cells)))


def _has_cards(cell: str) -> bool:
    return bool(cells.cards(cell)) or sum(bool(cells.cards(word)) for word in cell.split()) > 1


def _is_harmless(cell: str, is_label: bool) -> bool:
    """A number before the play counts rows. One after it may be a card that lost its suit."""
    if cells.is_number(cell):
        return is_label or cell == "1"
    return bool(cells.outcomes(cell)) or cells.is_remark(cell)


def _require_oldest_first(numbers: list[tuple[int, int]]) -> None:
    if len(numbers) > 1 and all(one > other for (one, _), (other, _) in pairwise(numbers)):
        raise UnreadableError(
            "the rows are numbered downwards; sort them with the oldest first", numbers[1][1]
        )
