"""A board's marks as SVG, from the markers in `boards/_symbols.html`.

All the marks of one kind are the points of one invisible line, which carries that kind's marker. A mark therefore costs
about six bytes, and a board is a handful of elements however long the shoe is.
"""

from collections.abc import Iterable
from weakref import WeakKeyDictionary

from baccarat.engine.roads import Board, Mark

Points = dict[str, str]
"""By marker: the cells, each written as "column,row "."""

# Drawn in this order, over the marks themselves.
_SUB_MARKS = ("tie", "banker-pair", "player-pair", "natural")


def line(marker: str, points: str = "0,0 ", attributes: str = "") -> str:
    """`marker-mid` skips a line's two ends, so each end is given twice."""
    start, end = points[: points.index(" ")], points[points.rfind(" ", 0, -1) + 1 : -1]
    return f'<polyline{attributes} marker-mid="url(#{marker})" points="{start} {points}{end}"/>'


def draw(shape: str, marks: Iterable[Mark]) -> str:
    return _lines(shape, _add(shape, {}, marks))


def _add(shape: str, points: Points, marks: Iterable[Mark]) -> Points:
    for mark in marks:
        shown = (mark.color, mark.ties, mark.banker_pair, mark.player_pair, mark.natural)
        for marker, is_shown in zip((f"{shape}-{mark.color}", *_SUB_MARKS), shown, strict=True):
            if is_shown:
                points[marker] = f"{points.get(marker, '')}{mark.column},{mark.row} "
    return points


def _lines(shape: str, points: Points) -> str:
    markers = (f"{shape}-red", f"{shape}-blue", f"{shape}-green", *_SUB_MARKS)
    return "".join([line(marker, points[marker]) for marker in markers if points.get(marker)])


_written: WeakKeyDictionary[Board, tuple[int, Points]] = WeakKeyDictionary()
"""For each board that is still in use: how many of its marks have been written down, and their points."""


def draw_from(shape: str, board: Board, first: int) -> str:
    """The board from this column on. Only new marks are written, so `first` may never move to the left."""
    count, points = _written.get(board, (0, {}))
    # The last mark is not kept, since a tie may yet change it.
    new = [mark for mark in board.marks[count:-1] if mark.column >= first]
    points = _add(shape, {marker: _from_column(first, cells) for marker, cells in points.items()}, new)
    _written[board] = max(0, len(board.marks) - 1), points
    return _lines(shape, _add(shape, dict(points), board.marks[-1:]))


def _from_column(first: int, points: str) -> str:
    """A few cells that were written after a dragon tail may stay for as long as it does, out of view."""
    while points and int(points[: points.index(",")]) < first:
        points = points.partition(" ")[2]
    return points
