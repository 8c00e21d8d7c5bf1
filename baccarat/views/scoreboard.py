"""The display beside a shared or dealer table. It needs no login, and only watches: it starts no clock."""

import orjson
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_safe

from accounts.calendar import days
from baccarat import tables
from baccarat.models import Table
from baccarat.records import access, boards
from baccarat.tables import paytable
from baccarat.views import drawing, events, shared_state
from baccarat.views.table_state import Json

# Enough for every round of an eight-deck shoe.
BEAD_COLUMNS = 14
ROAD_COLUMNS = 24
SIGN_LINES = 7
_PARTS = ("name", "sign", "shoe", "tallies", "roads")


@require_safe
@never_cache
def page(request: HttpRequest, slug: str) -> HttpResponse:
    names = ",".join([*_PARTS, "state"])
    return render(request, "scoreboard/page.html", _scene(_table(slug)) | {"events": names})


@require_GET
def stream(request: HttpRequest, slug: str) -> HttpResponse:
    return events.stream(request, "scoreboard", _table(slug).pk)


def live_events(table_id: int) -> dict[str, str]:
    seen = _scene(Table.objects.get(pk=table_id))
    parts = {name: render_to_string(f"scoreboard/_{name}.html", seen) for name in _PARTS}
    # The state goes last: the page holds the other parts back until it has shown that state's cards.
    return parts | {"state": orjson.dumps(seen["state"]).decode()}


def _table(slug: str) -> Table:
    table = access.table(slug)
    tables.require_mode(table, Table.Mode.SHARED, Table.Mode.DEALER)
    return table


def _scene(table: Table) -> Json:
    seen = shared_state.public(table)
    with boards.scoreboard(table, seen["boards_shoe"], days.today()) as scoreboard:
        drawn = drawing.all_boards(
            scoreboard, beads=BEAD_COLUMNS, columns=ROAD_COLUMNS, finished=seen["boards_finished"]
        )
    state = {name: seen["state"][name] for name in ("closed", "newShoe", "round", "last")}
    if state["round"]:
        del state["round"]["staked"]  # A lone player's stakes are not for passers-by.
    return seen | {
        "boards": drawn,
        "sign": _sign(paytable.rows(seen["rules"])),
        "state": state | {"now": round(days.now().timestamp() * 1000)},
    }


def _sign(rows: list[paytable.Row]) -> list[list[paytable.Row]]:
    """The bets on each line. On a crowded sign, side bets with the same limits share one, to keep the type large."""
    lines: dict[object, list[paytable.Row]] = {}
    for row in rows:
        shares = row.is_side_bet and len(rows) > SIGN_LINES
        lines.setdefault((row.minimum, row.maximum) if shares else row.key, []).append(row)
    return list(lines.values())
