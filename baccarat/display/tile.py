"""The live events of one table among several on a page. Its state is the same as the table's own page gets."""

import orjson
from django.template.loader import render_to_string

from accounts.calendar import days
from baccarat.display import lobby_cards, shared_state
from baccarat.display.live_table import Drawing, Drawings
from baccarat.models import Table
from baccarat.records import table_now
from baccarat.tables import paytable


def _draw(table: Table) -> Drawing:
    shown = shared_state.public(table)
    rules = shown["rules"]
    rows, chips = paytable.rows(rules), paytable.chips_of(table, rules)
    terms = {
        "name": table.local_name,
        "rulesVersion": rules.version,
        "chips": chips,
        "firstChip": chips[paytable.first_chip(table, rules)],
        "spots": paytable.for_scripts(rules),
    }
    context = {
        "table": table,
        "rules": rules,
        "limits": rows[0],
        "felt": paytable.felt(rules),
    }
    parts: dict[str, str] = {
        "sign": render_to_string("multi/_sign.html", context),
        "spots": render_to_string("multi/_spots.html", context | {"terms": orjson.dumps(terms).decode()}),
        "road": lobby_cards.road(
            table, shown["boards_shoe"], days.read(), is_finished=shown["boards_finished"]
        ),
    }
    return Drawing(parts, shown["state"])


_drawings = Drawings(_draw)


def current(table_id: int) -> Drawing:
    return _drawings.current(table_now.read(table_id))


def events(table_id: int) -> dict[str, str]:
    return current(table_id).events()
