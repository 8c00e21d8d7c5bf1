"""The display beside a shared or dealer table. It needs no login, and only watches: it starts no clock."""

from datetime import datetime

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_safe

from accounts.calendar import days
from baccarat import tables
from baccarat.display import awareness, drawing, shared_state
from baccarat.display.live_table import Drawing, Drawings
from baccarat.display.table_state import Json
from baccarat.models import Table
from baccarat.records import access, boards, table_now
from baccarat.tables import paytable
from baccarat.views import events

# Enough for every round of an eight-deck shoe.
BEAD_COLUMNS = 14
ROAD_COLUMNS = 24
SIGN_LINES = 7
_PARTS = ("name", "sign", "shoe", "tallies", "roads")


@require_safe
@never_cache
def page(request: HttpRequest, slug: str) -> HttpResponse:
    names = ",".join([*_PARTS, "state"])
    return render(request, "scoreboard/page.html", _context(_table(slug)) | {"events": names})


@require_GET
def stream(request: HttpRequest, slug: str) -> HttpResponse:
    return events.stream(request, "scoreboard", _table(slug).pk)


def _draw(table: Table) -> Drawing:
    context = _context(table)
    parts: dict[str, str] = {name: render_to_string(f"scoreboard/_{name}.html", context) for name in _PARTS}
    return Drawing(parts, context["state"])


_drawings = Drawings(_draw)


def live_events(table_id: int) -> dict[str, str]:
    found = table_now.read(table_id)
    drawn = _drawings.current(found)
    return drawn._replace(state=_for_display(drawn.state, found.now)).events()


def _table(slug: str) -> Table:
    table = access.table(slug)
    tables.require_mode(table, Table.Mode.SHARED, Table.Mode.DEALER)
    return table


def _context(table: Table) -> Json:
    context = shared_state.public(table)
    with boards.scoreboard(table, context["boards_shoe"], days.today()) as scoreboard:
        drawn = drawing.all_boards(
            scoreboard, beads=BEAD_COLUMNS, columns=ROAD_COLUMNS, finished=context["boards_finished"]
        )
    return context | {
        "boards": drawn,
        "sign": _sign(paytable.rows(context["rules"])),
        "state": _for_display(context["state"], days.now()),
    }


def _for_display(state: Json, now: datetime) -> Json:
    shown = {name: state[name] for name in ("closed", "newShoe", "round", "last")}
    if round := shown["round"]:  # With one player at the table, the totals would show their stakes.
        shown["round"] = {name: value for name, value in round.items() if name != "staked"}
    return shown | {"now": awareness.timestamp(now)}


def _sign(rows: list[paytable.Row]) -> list[list[paytable.Row]]:
    """The bets on each line. On a crowded sign, side bets with the same limits share one, to keep the type large."""
    lines: dict[object, list[paytable.Row]] = {}
    for row in rows:
        shares = row.is_side_bet and len(rows) > SIGN_LINES
        lines.setdefault((row.minimum, row.maximum) if shares else row.key, []).append(row)
    return list(lines.values())
