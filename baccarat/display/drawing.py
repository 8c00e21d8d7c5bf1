"""The boards as SVG, from the symbols in `boards/_symbols.html`.

A page redraws some 300 marks after every round. Joining cached strings does that in a fraction of the time
that template loops would take. Nothing here comes from a user, so nothing needs escaping.
"""

from functools import lru_cache

from django.utils.safestring import SafeString, mark_safe

from baccarat.engine.coup import Score, Winner
from baccarat.engine.roads import COLOURS, ROWS, Board, Colour, Mark, Scoreboard

DERIVED = {"big_eye": "Big Eye Road", "small": "Small Road", "cockroach": "Cockroach Road"}
_SIDES = {colour: winner.title() for winner, colour in COLOURS.items()}
_SPOKEN_MARKS = 6


def all_boards(
    scoreboard: Scoreboard, *, beads: int = 10, columns: int = 22, finished: bool = False
) -> dict[str, object]:
    """A `finished` shoe has no next round, and so no next marks."""
    following = (
        (None,) * len(DERIVED) if finished else tuple(scoreboard.next_marks(side))
        for side in (Winner.BANKER, Winner.PLAYER)
    )
    return {
        "history": history(scoreboard, 14),
        "bead_plate": _grid(scoreboard.bead_plate, "bead", "Bead Plate", beads),
        "tallies": scoreboard.tallies_json(),
        "main": main_road(scoreboard, columns),
        **{name: _grid(scoreboard.derived[name], name, label, columns) for name, label in DERIVED.items()},
        "next": _next_marks(*following),
    }


def main_road(scoreboard: Scoreboard, columns: int) -> SafeString:
    return _grid(scoreboard.main, "main", "Main Road", columns)


def history(scoreboard: Scoreboard, columns: int) -> SafeString:
    scores = scoreboard.history[:columns]
    spoken = "; ".join(f"Player {score.player}, Banker {score.banker}" for score in scores[:3])
    heads = '<text class="head" x=".5" y=".7">P</text><text class="head" x=".5" y="1.7">B</text>'
    cells = "".join(_history_column(column, score) for column, score in enumerate(scores, start=1))
    return _svg(
        "history", f"History, newest first: {spoken or 'no rounds yet'}", columns + 1, 2, heads + cells
    )


@lru_cache(maxsize=4096)
def _history_column(column: int, score: Score) -> str:
    """The winner's total is the filled one, so that colour is not the only cue."""
    cells = "".join(
        f'<g class="{"won" if score.winner in (side, Winner.TIE) else "lost"}">'
        f'<rect x="{column}.08" y="{row}.08" width=".84" height=".84" rx=".16"/>'
        f'<text x="{column}.5" y="{row}.7">{total}</text></g>'
        for row, (side, total) in enumerate(((Winner.PLAYER, score.player), (Winner.BANKER, score.banker)))
    )
    return f'<g class="{COLOURS[score.winner]}">{cells}</g>'


def _grid(board: Board, shape: str, label: str, columns: int) -> SafeString:
    first, marks = board.view(columns)
    colours = [mark.color for mark in marks[-_SPOKEN_MARKS:] if mark.color]
    spoken = ", ".join(colours if shape in DERIVED else [_SIDES[colour] for colour in colours])
    drawn = "".join([_mark(shape, mark.column - first, *mark[1:]) for mark in marks])
    return _svg(shape, f"{label}: {f'ends {spoken}' if spoken else 'no marks yet'}", columns, ROWS, drawn)


def _svg(shape: str, label: str, columns: int, rows: int, content: str) -> SafeString:
    return mark_safe(
        f'<svg class="board board-{shape}" role="img" aria-label="{label}" viewBox="0 0 {columns} {rows}">'
        f'<rect class="paper" width="{columns}" height="{rows}" fill="url(#cells)"/>{content}</svg>'
    )


@lru_cache(maxsize=16384)
def _mark(shape: str, *fields: int | bool | Colour | None) -> str:
    mark = Mark._make(fields)
    symbols = {
        f"{shape}-{mark.color}": mark.color,
        "tie": mark.ties,
        "banker-pair": mark.banker_pair,
        "player-pair": mark.player_pair,
        "natural": mark.natural,
    }
    return "".join(
        f'<use href="#{name}" x="{mark.column}" y="{mark.row}"/>' for name, shown in symbols.items() if shown
    )


@lru_cache(maxsize=64)
def _next_marks(banker: tuple[Colour | None, ...], player: tuple[Colour | None, ...]) -> SafeString:
    def cell(shape: str, colour: Colour | None) -> str:
        mark = f'<use href="#{shape}-{colour}"/>' if colour else ""
        return f'<td><svg role="img" aria-label="{colour or "none"}" viewBox="0 0 1 1">{mark}</svg></td>'

    return mark_safe(
        "".join(
            f'<tr><th scope="row">{label.removesuffix(" Road")}</th>'
            f"{cell(shape, if_banker)}{cell(shape, if_player)}</tr>"
            for (shape, label), if_banker, if_player in zip(DERIVED.items(), banker, player, strict=True)
        )
    )
