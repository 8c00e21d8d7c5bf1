import hashlib
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_safe

from accounts.calendar import days
from accounts.models import House
from accounts.protection import breaks
from baccarat import shoes
from baccarat.display import drawing, limit_sign, table_state
from baccarat.models import Round, Table
from baccarat.models.rounds import IN_PLAY
from baccarat.records import boards
from baccarat.rounds import lifecycle
from baccarat.tables import paytable
from baccarat.views import events


@require_safe
@never_cache
def lobby(request: HttpRequest) -> HttpResponse:
    if breaks.of_visitor(request.user):  # A player on a break is shown no tables.
        return render(request, "profile/on_break.html")
    cards = _cards(request.user.pk)
    context = {"cards": cards, "tables": _signature(cards), "events": ",".join(["tables", *_live(cards)])}
    return render(request, "lobby.html", context)


@require_GET
def stream(request: HttpRequest) -> HttpResponse:
    return events.stream(request, "lobby")


def live_events() -> dict[str, str]:
    cards = _cards(None)
    roads = {
        name: render_to_string("_lobby_road.html", {"card": card}) for name, card in _live(cards).items()
    }
    return {"tables": _signature(cards)} | roads


def _cards(player_id: int | None) -> list[dict[str, Any]]:
    active, today = shoes.active_for(player_id), days.today()
    in_play = {round.table_id: round for round in Round.objects.filter(IN_PLAY).select_related("shoe")}
    house = House.objects.get()
    cards = []
    for table in Table.objects.exclude(state=Table.State.CLOSED):
        round, shoe = in_play.get(table.pk), active.get(table.pk)
        on_road = shoe if table.is_private else lifecycle.shoe_on_boards(table, round)
        with boards.scoreboard(table, on_road, today) as scoreboard:
            road = drawing.main_road(scoreboard, columns=18)
        rules = table.rule_set
        rows = paytable.rows(rules)
        cards.append(
            {
                "table": table,
                "rules": rules,
                "rows": rows,
                "headline": limit_sign.lines(rows)[0],
                "road": road,
                "road_is_finished": on_road != shoe,
                "is_new_shoe": not table.is_private and shoe and not (shoe.reshuffle or shoe.rounds_dealt),
                "round": round,
                "closed": table_state.closed_notice(table, house),
            }
        )
    return cards


def _live(cards: list[dict[str, Any]]) -> dict[str, dict[str, Any]]:
    return {f"table-{card['table'].pk}": card for card in cards if not card["table"].is_private}


def _signature(cards: list[dict[str, Any]]) -> str:
    """A hash that changes whenever the lobby must be drawn again."""
    facts = [(card["rules"].pk, card["table"].name, card["table"].slug, card["closed"]) for card in cards]
    return hashlib.sha256(repr(facts).encode()).hexdigest()
