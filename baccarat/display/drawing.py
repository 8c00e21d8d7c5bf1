"""The boards as HTML and SVG.

A page redraws them after every round, and joining strings does that in a fraction of the time that template loops
would take. Nothing here comes from a user, and `board_words` escapes its text.
"""

from django.utils.safestring import SafeString, mark_safe

from baccarat.display import bilingual, board_words, marks
from baccarat.engine.coup import Winner
from baccarat.engine.roads import COLOURS, LOOK_BACK, ROWS, Board, Colour, Mark, Scoreboard

# How far a board scrolls back. Each is about 240 rounds, or three shoes.
BEAD_COLUMNS = 40
ROAD_COLUMNS = 120
HISTORY_COLUMNS = 14
# One for an asked mark, and one so that a view can start on a whole column.
_SPARE_COLUMNS = 2
_SPOKEN_MARKS = 6
_SPOKEN_ROUNDS = 3
_SIDES = (Winner.BANKER, Winner.PLAYER)
_WINNERS = {colour: winner for winner, colour in COLOURS.items()}

NextColours = tuple[Colour | None, ...]


def all_boards(scoreboard: Scoreboard, *, finished: bool = False) -> dict[str, object]:
    """A `finished` shoe has no next round, and so no next marks."""
    words = board_words.spoken()
    asked = {side: {} if finished else scoreboard.asked(side) for side in _SIDES}
    following = [
        tuple(found[name].color if name in found else None for name in LOOK_BACK) for found in asked.values()
    ]
    return {
        "words": board_words.written(),
        "history": _history(scoreboard, words),
        "tallies": {name: str(count) for name, count in vars(scoreboard.counts).items()},
        "scrolling": {
            name: _scrolling(name, board, asked, words) for name, board in scoreboard.boards().items()
        },
        "next": _next_marks(*following),
        "ask": _ask_buttons(finished, *following),
    }


def main_road(scoreboard: Scoreboard, columns: int) -> SafeString:
    """A view of fixed width, which needs no script."""
    first, shown = scoreboard.main.view(columns)
    label = _label("main", scoreboard.main, board_words.spoken())
    return mark_safe(_svg(first, columns, marks.draw("main", shown), f'role="img" aria-label="{label}"'))


def whole_boards(scoreboard: Scoreboard) -> list[tuple[str, SafeString]]:
    """Each board's title, and all of its marks however many there are. It needs no script."""
    words, drawn = board_words.spoken(), []
    for name, board in scoreboard.boards().items():
        svg = _svg(0, board.width + 1, marks.draw("bead" if name == "bead_plate" else name, board.marks))
        label = _label(name, board, words)
        box = f'<div class="scrolling" role="img" aria-label="{label}" tabindex="0">{svg}</div>'
        drawn.append((str(words[name]), mark_safe(box)))
    return drawn


def short_name(winner: Winner) -> str:
    """The letter or character on that side's bead."""
    return board_words.spoken()[f"short_{winner}"]


def _scrolling(
    name: str, board: Board, asked: dict[Winner, dict[str, Mark]], words: dict[str, SafeString]
) -> SafeString:
    """`js/boards/scrolling.js` chooses the columns in view, since only the page knows how many fit."""
    shape, kept = ("bead", BEAD_COLUMNS) if name == "bead_plate" else (name, ROAD_COLUMNS)
    first = max(0, min(board.width - kept, board.last_top_column))
    drawn = marks.draw_from(shape, board, first)
    for side, found in asked.items():
        if mark := found.get(name):
            drawn += marks.line(f"{shape}-{mark.color}", f"{mark.column},{mark.row} ", f' data-if="{side}"')
    newest = board.marks[-1].column if board.marks else 0
    return mark_safe(
        f'<div class="scrolling" id="board-{name}" role="img" aria-label="{_label(name, board, words)}" tabindex="0"'
        f' data-first="{first}" data-width="{board.width}" data-newest="{newest}">'
        f"{_svg(first, board.width - first + _SPARE_COLUMNS, drawn)}</div>"
    )


def _label(name: str, board: Board, words: dict[str, SafeString]) -> str:
    colours = [mark.color for mark in board.marks[-_SPOKEN_MARKS:] if mark.color]
    spoken = [words[colour if name in LOOK_BACK else _WINNERS[colour]] for colour in colours]
    return words["ends" if spoken else "empty"].format(board=words[name], marks=words["comma"].join(spoken))


def _svg(
    first: int, columns: int, content: str, attributes: str = "", rows: int = ROWS, fit: str = "meet"
) -> str:
    """A cell's centre is at its column and row. The paper runs on, to fill a box that is wider than the marks."""
    left = first - 0.5
    return (
        f'<svg class="board" {attributes} viewBox="{left} -.5 {columns} {rows}" preserveAspectRatio="xMinYMin {fit}">'
        f'<rect x="{left}" y="-.5" width="{columns + ROAD_COLUMNS}" height="{rows}" fill="url(#cells)"/>'
        f"{content}</svg>"
    )


def _history(scoreboard: Scoreboard, words: dict[str, SafeString]) -> SafeString:
    """The winner's total is the filled one, so that colour is not the only cue."""
    scores = scoreboard.history[:HISTORY_COLUMNS]
    filled: marks.Points = {}
    inks: dict[str, list[tuple[str, ...]]] = {}
    for column, score in enumerate(scores, start=1):
        winner = score.winner
        for row, side, total in ((0, Winner.PLAYER, score.player), (1, Winner.BANKER, score.banker)):
            ink: str = COLOURS[winner]
            if winner is side or winner is Winner.TIE:
                filled[ink], ink = f"{filled.get(ink, '')}{column},{row} ", "won"
            inks.setdefault(ink, []).append((str(column), f"{row}.22", str(total)))
    content = f'<text y=".22">{words["short_player"]}</text><text y="1.22">{words["short_banker"]}</text>'
    content += "".join([marks.line(f"won-{colour}", points) for colour, points in filled.items()])
    for ink, digits in inks.items():
        columns, rows, totals = zip(*digits, strict=True)
        content += (
            f'<text class="{ink}" x="{" ".join(columns)}" y="{" ".join(rows)}">{"".join(totals)}</text>'
        )
    spoken = words["semicolon"].join(
        [
            words["totals"].format(player=score.player, banker=score.banker)
            for score in scores[:_SPOKEN_ROUNDS]
        ]
    )
    label = words["history_of" if scores else "empty"].format(board=words["history"], rounds=spoken)
    return mark_safe(_svg(0, HISTORY_COLUMNS + 1, content, f'role="img" aria-label="{label}"', 2, "slice"))


@bilingual.cached
def _next_marks(banker: NextColours, player: NextColours) -> SafeString:
    spoken, words = board_words.spoken(), board_words.written()

    def cell(name: str, colour: Colour | None) -> str:
        mark = marks.line(f"{name}-{colour}") if colour else ""
        label = spoken[colour or "none"]
        return f'<td><svg role="img" aria-label="{label}" viewBox="-.5 -.5 1 1">{mark}</svg></td>'

    rows = "".join(
        f'<tr><th scope="row">{words[f"short_{name}"]}</th>{cell(name, if_banker)}{cell(name, if_player)}</tr>'
        for name, if_banker, if_player in zip(LOOK_BACK, banker, player, strict=True)
    )
    heads = "".join(f'<th scope="col" class="{COLOURS[side]}">{words[side]}</th>' for side in _SIDES)
    return mark_safe(
        f'<table class="next-marks" aria-label="{spoken["next_marks"]}">'
        f'<thead><tr><th scope="col">{words["next_if"]}</th>{heads}</tr></thead><tbody>{rows}</tbody></table>'
    )


@bilingual.cached
def _ask_buttons(finished: bool, *following: NextColours) -> SafeString:
    words, buttons = board_words.spoken(), ""
    for side, colours in zip(_SIDES, following, strict=True):
        by_road = dict(zip(LOOK_BACK, colours, strict=True))
        answer = words["answer"].format(
            side=words[side], **{name: words[colour or "none"] for name, colour in by_road.items()}
        )
        shown = "".join(
            marks.line(f"{name}-{colour}", f"{place},0 ")
            for place, (name, colour) in enumerate(by_road.items())
            if colour
        )
        buttons += (
            f'<button id="ask-{side}" data-ask="{side}" data-answer="{answer}"{" disabled" * finished}>'
            f'{words[f"ask_{side}"]}<svg aria-hidden="true" viewBox="-.7 -.65 3.4 1.3">{shown}</svg></button>'
        )
    return mark_safe(buttons)
