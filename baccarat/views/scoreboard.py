"""The display beside a shared or dealer table. It needs no login, and only watches: it starts no clock."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_safe

from accounts.core import languages
from baccarat import tables
from baccarat.display import scoreboard_state
from baccarat.display.live_table import Drawing, Drawings
from baccarat.models import Table
from baccarat.play import preferences
from baccarat.records import access, table_now
from baccarat.views import events

_PARTS = ("name", "sign", "shoe", "tallies", "roads")
_COLOUR_BLIND = "colour-blind"


@require_safe
@never_cache
def page(request: HttpRequest, slug: str) -> HttpResponse:
    """`?lang=` names one or two languages, and `?marks=colour-blind` chooses those marks."""
    table = _table(slug)
    # Reading the user turns on their own language, so it must come before the display's is chosen.
    own = preferences.of(request.user) if request.user.is_authenticated else {}
    marks = _COLOUR_BLIND if request.GET.get("marks", own.get("marks")) == _COLOUR_BLIND else "classic"
    codes = languages.listed(request.GET.get("lang", ""))
    with languages.showing(codes):
        context = scoreboard_state.context(table) | {
            "events": ",".join([*_PARTS, "state"]),
            "phrases": scoreboard_state.phrases(),
            "marks": marks,
            "language_choices": _language_choices(),
            "second_language": "".join(codes[1:]),
        }
        response = render(request, "scoreboard/page.html", context)
    response["Content-Language"] = ", ".join(codes)
    return response


def _language_choices() -> dict[str, list[tuple[str, str]]]:
    """By the value of `?lang=`, the codes and names: each language alone, and each of the others with English."""
    named = list(languages.names().items())
    english = next(each for each in named if each[0] == "en")
    choices = [[each] for each in named] + [[each, english] for each in named if each != english]
    return {",".join(code for code, _ in choice): choice for choice in choices}


@require_GET
def stream(request: HttpRequest, slug: str) -> HttpResponse:
    return events.stream(request, "scoreboard", _table(slug).pk)


def _draw(table: Table) -> Drawing:
    context = scoreboard_state.context(table)
    parts: dict[str, str] = {name: render_to_string(f"scoreboard/_{name}.html", context) for name in _PARTS}
    return Drawing(parts, context["state"])


_drawings = Drawings(_draw)


def live_events(table_id: int) -> dict[str, str]:
    found = table_now.read(table_id)
    drawn = _drawings.current(found)
    return drawn._replace(state=scoreboard_state.at(found.now, drawn.state)).events()


def _table(slug: str) -> Table:
    table = access.table(slug)
    tables.require_mode(table, Table.Mode.SHARED, Table.Mode.DEALER)
    return table
