"""History, the counts, the Bead Plate and the roads as lines of text."""

from collections.abc import Callable, Iterator
from functools import cache

from baccarat.engine.coup import Winner
from baccarat.engine.roads import COLOURS, ROWS, Board, Colour, Mark, Scoreboard
from baccarat.terminal.painter import Painter
from baccarat.terminal.style import STYLES

_ROAD_NAMES = {"big_eye": "Big Eye Road", "small": "Small Road", "cockroach": "Cockroach Road"}
_LETTERS = {colour: winner[0].upper() for winner, colour in COLOURS.items()}
_DERIVED_SIGNS = {Colour.RED: "x", Colour.BLUE: "o"}
_KEY = (
    "B Banker, P Player, T Tie; * natural, b Banker pair, p Player pair, / tie.",
    "Derived roads: x red, o blue. The boards show history and predict nothing.",
)

_Signs = tuple[tuple[str, str], ...]
"""What one cell shows: texts with their styles."""


def statistics(scoreboard: Scoreboard, painter: Painter) -> Iterator[str]:
    if scoreboard.history:
        yield from painter.section("History, newest first", _history(scoreboard, painter))
    yield from painter.section("Tallies", _counts(scoreboard, painter))
    yield from painter.section("Bead Plate", _grid(scoreboard.bead_plate, _round_mark, painter))
    yield from painter.section("Main Road", _grid(scoreboard.main, _round_mark, painter))
    for name, road in scoreboard.derived.items():
        yield from painter.section(_ROAD_NAMES[name], _grid(road, _derived_mark, painter))
    yield from painter.section("Next marks", _next_marks(scoreboard, painter))
    yield from (painter.paint(line, "dim") for line in _KEY)


def _history(scoreboard: Scoreboard, painter: Painter) -> Iterator[str]:
    rows = ["Player ", "Banker ", "Winner "]
    for score in scoreboard.history[: (painter.width - len(rows[0])) // 2]:
        for row, value in enumerate((score.player, score.banker, score.winner[0].upper())):
            rows[row] += painter.paint(f" {value}", STYLES[COLOURS[score.winner]])
    return iter(rows)


def _counts(scoreboard: Scoreboard, painter: Painter) -> Iterator[str]:
    counts = scoreboard.tallies_json()
    if not scoreboard.history:  # Without cards, pairs and naturals are not known.
        counts = {name: counts[name] for name in ("banker", "player", "tie", "rounds")}
    titles = [name.replace("_", " ").capitalize() for name in counts]
    return painter.table(titles, [list(map(str, counts.values()))])


def _next_marks(scoreboard: Scoreboard, painter: Painter) -> Iterator[str]:
    yield from painter.heading(f"{'Road':16}{'If Banker wins':16}If Player wins")
    columns = scoreboard.next_marks(Winner.BANKER), scoreboard.next_marks(Winner.PLAYER)
    for name, *colours in zip(scoreboard.derived, *columns, strict=True):
        marks = (
            painter.paint(f"{_DERIVED_SIGNS[each]} {each:14}", STYLES[each]) if each else f"{'none':16}"
            for each in colours
        )
        yield f"{_ROAD_NAMES[name]:16}{''.join(marks)}".rstrip()


def _round_mark(mark: Mark) -> _Signs:
    return (
        (_LETTERS[mark.color], f"bold {STYLES[mark.color]}") if mark.color else ("", ""),
        ("*" * mark.natural, ""),
        ("b" * mark.banker_pair, STYLES[Colour.RED]),
        ("p" * mark.player_pair, STYLES[Colour.BLUE]),
        ("/" * bool(mark.ties), STYLES[Colour.GREEN]),
    )


def _derived_mark(mark: Mark) -> _Signs:
    return ((_DERIVED_SIGNS[mark.color], STYLES[mark.color]),) if mark.color else ()


def _grid(board: Board, draw: Callable[[Mark], _Signs], painter: Painter) -> Iterator[str]:
    """The whole board. A terminal cannot scroll sideways, so a wide one continues underneath."""
    if not board.marks:
        yield painter.paint("No marks yet.", "dim")
        return

    @cache
    def cell(signs: _Signs) -> tuple[int, str]:
        return sum(len(text) for text, _ in signs), "".join(painter.paint(*sign) for sign in signs)

    empty = cell(((".", "dim"),))
    columns = [[empty] * ROWS for _ in range(board.width)]
    for mark in board.marks:
        columns[mark.column][mark.row] = cell(draw(mark))
    rows, used = [""] * ROWS, 0
    for number, cells in enumerate(columns, 1):
        width = 1 + max(cells)[0]
        if used and used + width > painter.width:
            yield from rows
            yield f"{painter.paint('continued from column', 'dim')} {number}"
            rows, used = [""] * ROWS, 0
        rows = [row + text + " " * (width - length) for row, (length, text) in zip(rows, cells, strict=True)]
        used += width
    yield from rows
