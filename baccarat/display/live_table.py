"""A table's live events. A card or a bet changes only the round, so the boards and the rest are not drawn again."""

from collections.abc import Callable
from typing import NamedTuple

import orjson
from django.template.loader import render_to_string

from accounts.core import languages
from baccarat.display import shared_state
from baccarat.display.table_state import Json
from baccarat.models import Table
from baccarat.records import table_now


class Drawing(NamedTuple):
    parts: dict[str, str]
    """The HTML of each named event."""
    state: Json

    def events(self) -> dict[str, str]:
        # The state goes last: the page holds the other parts back until it has shown that state's cards.
        return self.parts | {"state": orjson.dumps(self.state).decode()}


class Drawings:
    """The latest drawing of one kind of page, for each table and language."""

    def __init__(self, draw: Callable[[Table], Drawing]) -> None:
        self._draw = draw
        self._kept: dict[object, tuple[object, Drawing]] = {}

    def current(self, found: table_now.TableNow) -> Drawing:
        pk = found.table.pk
        key = pk, languages.shown()
        setting, kept = self._kept.get(key, (None, None))
        if kept and found.round and found.setting == setting:
            return kept._replace(state=kept.state | {"round": shared_state.in_play(found.round)})
        drawing = self._draw(found.table)
        # A drawing takes several reads. If the table changed meanwhile, it may not belong to this setting.
        if found.round and table_now.read(pk).setting == found.setting:
            self._kept[key] = found.setting, drawing
        return drawing


def _draw(table: Table) -> Drawing:
    context = shared_state.public(table)
    templates = {"boards": "boards/_boards.html", "shoe": "table/_shoe.html"}
    return Drawing(
        {name: render_to_string(path, context) for name, path in templates.items()}, context["state"]
    )


_drawings = Drawings(_draw)


def table_events(table_id: int) -> dict[str, str]:
    return _drawings.current(table_now.read(table_id)).events()
