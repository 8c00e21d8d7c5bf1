"""The live events of one table among several on a page. Its state is the same as the table's own page gets."""

import orjson
from django.template.loader import render_to_string

from accounts.calendar import days
from baccarat.betting.maximums import Maximums
from baccarat.display import lobby_cards, shared_state
from baccarat.display.live_table import Drawing, Drawings
from baccarat.models import RuleSet, Table
from baccarat.records import table_now
from baccarat.rounds import lifecycle
from baccarat.tables import paytable


def _limited_parts(table: Table, rules: RuleSet, own: Maximums) -> dict[str, str]:
    """The parts that show limits."""
    rows, chips = paytable.rows(rules, own), paytable.chips_of(table, rules, own)
    terms = {
        "name": table.local_name,
        "rulesVersion": rules.version,
        "chips": chips,
        "firstChip": chips[paytable.first_chip(table, rules, own)],
        "spots": paytable.for_scripts(rules, own),
        "maximums": own,
        "noOppositeBets": table.no_opposite_bets,
    }
    context = {
        "table": table,
        "rules": rules,
        "limits": rows[0],
        "felt": paytable.felt(rules, own),
    }
    return {
        "sign": render_to_string("multi/_sign.html", context),
        "spots": render_to_string("multi/_spots.html", context | {"terms": orjson.dumps(terms).decode()}),
    }


def own_parts(table: Table, own: Maximums) -> dict[str, str]:
    """Events are the same for every viewer, so a player with maximums of their own asks for these instead."""
    return _limited_parts(table, lifecycle.rules_in_force(table, lifecycle.round_in_play(table)), own)


def _draw(table: Table) -> Drawing:
    shown = shared_state.public(table)
    road = lobby_cards.road(table, shown["boards_shoe"], days.read(), is_finished=shown["boards_finished"])
    return Drawing(_limited_parts(table, shown["rules"], {}) | {"road": road}, shown["state"])


_drawings = Drawings(_draw)


def current(table_id: int, own: Maximums | None = None) -> Drawing:
    found = table_now.read(table_id)
    drawing = _drawings.current(found)
    return drawing._replace(parts=drawing.parts | own_parts(found.table, own)) if own else drawing


def events(table_id: int) -> dict[str, str]:
    return current(table_id).events()
