"""The statistics boards. Adding a round costs the same however many came before."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import NamedTuple

from baccarat.engine.coup import Coup, Score, Winner

ROWS = 6
HISTORY_ROUNDS = 24
LOOK_BACK = {"big_eye": 1, "small": 2, "cockroach": 3}


class Colour(StrEnum):
    RED = "red"
    BLUE = "blue"
    GREEN = "green"


COLOURS = {Winner.BANKER: Colour.RED, Winner.PLAYER: Colour.BLUE, Winner.TIE: Colour.GREEN}


class Mark(NamedTuple):
    column: int
    row: int
    color: Colour | None
    """None only on the Main Road, while nothing but ties has been dealt."""
    natural: bool = False
    player_pair: bool = False
    banker_pair: bool = False
    ties: int = 0


@dataclass
class RoundCounts:
    """How many rounds had each result. Released JSON calls this `tallies`."""

    banker: int = 0
    player: int = 0
    tie: int = 0
    banker_pairs: int = 0
    player_pairs: int = 0
    naturals: int = 0
    rounds: int = 0


Tallies = RoundCounts  # The released name.


class Board:
    """A six-row grid with no right edge. Marks are in order of play."""

    def __init__(self) -> None:
        self.marks: list[Mark] = []
        self.width = 0
        # Each row's places in `marks`. A row fills from left to right, so a view can bisect it.
        self._rows: list[list[int]] = [[] for _ in range(ROWS)]

    def put(self, mark: Mark) -> None:
        self._rows[mark.row].append(len(self.marks))
        self.marks.append(mark)
        self.width = max(self.width, mark.column + 1)

    def view(self, columns: int) -> tuple[int, list[Mark]]:
        """The first column in a view this wide, and the marks in it.

        The view shifts left whenever a mark would fall past its right edge. It shifts back only to keep
        the newest mark in sight, which a tail longer than the whole view would otherwise hide.
        """
        if not self.marks:
            return 0, []
        first = min(max(0, self.width - columns), self.marks[-1].column)
        shown: list[int] = []
        for row in self._rows:
            start = bisect_left(row, first, key=self._column_at)
            shown += row[start : bisect_left(row, first + columns, start, key=self._column_at)]
        return first, [self.marks[place] for place in sorted(shown)]

    @property
    def last_top_column(self) -> int:
        """The last column with a mark in its top row. No later mark is placed to the left of it."""
        return self._column_at(self._rows[0][-1]) if self.marks else 0

    def _column_at(self, place: int) -> int:
        return self.marks[place].column


class Road(Board):
    """A board laid out in streaks, with dragon tails."""

    def __init__(self) -> None:
        super().__init__()
        self.streaks: list[int] = []
        self._row_ends = [-1] * ROWS
        self._streak_column = 0

    def next_cell(self, colour: Colour) -> tuple[int, int]:
        if not self.continues(colour):
            return self._row_ends[0] + 1, 0
        column, row = self.marks[-1][:2]
        if column == self._streak_column and row + 1 < ROWS and self._row_ends[row + 1] < column:
            return column, row + 1
        return column + 1, row

    def continues(self, colour: Colour) -> bool:
        return bool(self.streaks) and self.marks[-1].color is colour

    def add(self, colour: Colour, *sub_marks: bool) -> None:
        column, row = self.next_cell(colour)
        if self.continues(colour):
            self.streaks[-1] += 1
        else:
            self.streaks.append(1)
            self._streak_column = column
        self._row_ends[row] = column
        self.put(Mark(column, row, colour, *sub_marks))


class MainRoad(Road):
    def put(self, mark: Mark) -> None:
        if self.marks and self.marks[0].color is None:
            # Ties before the first win have marked an empty cell, which that win now fills.
            self.marks[0] = mark._replace(ties=self.marks[0].ties)
        else:
            super().put(mark)

    def add_tie(self) -> None:
        if not self.marks:
            self.put(Mark(0, 0, None))
        self.marks[-1] = self.marks[-1]._replace(ties=self.marks[-1].ties + 1)

    def derive(self, colour: Colour, look_back: int) -> Colour | None:
        """The mark that a derived road would get if this colour came next."""
        streaks = self.streaks
        if len(streaks) <= look_back:
            return None
        as_long = streaks[-1] == streaks[-1 - look_back]
        # Red means regular: a streak as long as the earlier one ends, and any other streak goes on.
        return Colour.RED if as_long != self.continues(colour) else Colour.BLUE


class Scoreboard:
    """History, the Bead Plate, the counts and the four roads of a run of rounds."""

    def __init__(self, coups: Iterable[Coup] = ()) -> None:
        self.history: list[Score] = []
        """Newest first."""
        self.counts = RoundCounts()
        self.bead_plate = Board()
        self.main = MainRoad()
        self.derived = {name: Road() for name in LOOK_BACK}
        for coup in coups:
            self.add(coup)

    @property
    def tallies(self) -> RoundCounts:
        """The released name of `counts`."""
        return self.counts

    def add(self, coup: Coup) -> None:
        self.history = [coup.score, *self.history[: HISTORY_ROUNDS - 1]]
        self.add_outcome(
            coup.score.winner, coup.score.natural, bool(coup.pairs.player), bool(coup.pairs.banker)
        )

    def add_outcome(
        self, winner: Winner, natural: bool = False, player_pair: bool = False, banker_pair: bool = False
    ) -> None:
        """Marks everything but History, which needs the totals."""
        colour, sub_marks = COLOURS[winner], (natural, player_pair, banker_pair)
        self.bead_plate.put(Mark(*divmod(self.counts.rounds, ROWS), colour, *sub_marks))
        self._count(winner, *sub_marks)
        if winner is Winner.TIE:
            self.main.add_tie()
            return
        for road, derived_colour in zip(self.derived.values(), self.next_marks(winner), strict=True):
            if derived_colour:
                road.add(derived_colour)
        self.main.add(colour, *sub_marks)

    def _count(self, winner: Winner, natural: bool, player_pair: bool, banker_pair: bool) -> None:
        counts = self.counts
        counts.rounds += 1
        counts.banker += winner is Winner.BANKER
        counts.player += winner is Winner.PLAYER
        counts.tie += winner is Winner.TIE
        counts.naturals += natural
        counts.player_pairs += player_pair
        counts.banker_pairs += banker_pair

    def next_marks(self, winner: Winner) -> list[Colour | None]:
        """What Big Eye, Small and Cockroach would get if this side won the next round."""
        return [self.main.derive(COLOURS[winner], look_back) for look_back in LOOK_BACK.values()]

    def asked(self, winner: Winner) -> dict[str, Mark]:
        """The mark that each board would get if this side won the next round. A road that has not begun gets none."""
        colour = COLOURS[winner]
        marks = {
            "bead_plate": Mark(*divmod(self.counts.rounds, ROWS), colour),
            "main": Mark(*self.main.next_cell(colour), colour),
        }
        for (name, road), derived_colour in zip(self.derived.items(), self.next_marks(winner), strict=True):
            if derived_colour:
                marks[name] = Mark(*road.next_cell(derived_colour), derived_colour)
        return marks

    def boards(self) -> dict[str, Board]:
        return {"bead_plate": self.bead_plate, "main": self.main, **self.derived}

    def as_json(self) -> dict[str, object]:
        return {**{name: list(marks) for name, marks in self.marks_json().items()}, "next": self.next_json()}

    def marks_json(self) -> dict[str, Iterator[dict[str, object]]]:
        """Each board's marks, made as they are asked for."""

        def listed(board: Board, fields: tuple[str, ...]) -> Iterator[dict[str, object]]:
            return (dict(zip(fields, mark, strict=False)) for mark in board.marks)

        return {
            "bead_plate": listed(self.bead_plate, Mark._fields[:-1]),
            "main": listed(self.main, Mark._fields),
            **{name: listed(road, Mark._fields[:3]) for name, road in self.derived.items()},
        }

    def next_json(self) -> dict[str, list[Colour | None]]:
        return {side.value: self.next_marks(side) for side in (Winner.BANKER, Winner.PLAYER)}

    def tallies_json(self) -> dict[str, int]:
        return asdict(self.counts)
