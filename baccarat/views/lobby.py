"""Choosing a table: the lobby, the same cards inside a game, and favourites."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST, require_safe

from accounts.core.refusals import Code, Refusal
from accounts.core.web import posted_from, signed_in
from accounts.models import User
from accounts.protection import breaks
from baccarat.betting import sessions
from baccarat.display import awareness, lobby_cards, patterns
from baccarat.engine.patterns import Pattern
from baccarat.play import chosen_tables
from baccarat.records import access
from baccarat.records.guests import Guest
from baccarat.views import events


@require_safe
@never_cache
def lobby(request: HttpRequest) -> HttpResponse:
    if breaks.of_visitor(request.user):  # A player on a break is shown no tables.
        return render(request, "profile/on_break.html")
    return render(request, "lobby.html", _listed(request))


@require_safe
@never_cache
def cards(request: HttpRequest) -> HttpResponse:
    """The filters and cards alone. With `pick`, they are the tables that can be played side by side."""
    if breaks.of_visitor(request.user):
        return render(request, "lobby/_on_break.html")
    return render(request, "lobby/_tables.html", _listed(request, picking="pick" in request.GET))


def _listed(request: HttpRequest, *, picking: bool = False) -> dict[str, Any]:
    everything = lobby_cards.listing(request.user.pk)
    listing = everything.seen_by(Guest.of(request.user, everything.moment.house))
    favourites = chosen_tables.favourites(request.user) if isinstance(request.user, User) else set()
    shown = [card for card in listing.cards if not (picking and card.table.is_private)]
    house = listing.moment.house
    return {
        "cards": sorted(shown, key=lambda card: (card.table.pk not in favourites, card.table.is_private)),
        "favourites": favourites,
        "picking": picking,
        "stakes": sorted({amount for card in shown for amount in card.limits}),
        "patterns": {code: patterns.name(code) for code in Pattern if house.show_patterns},
        "pattern_note": patterns.NOTE,
        "one_table_at_a_time": house.one_table_at_a_time,
        "signature": everything.signature,  # The stream's is the same for every viewer.
        "events": ",".join(listing.events()),
        "now": awareness.timestamp(listing.moment.now),
    }


@require_GET
def stream(request: HttpRequest) -> HttpResponse:
    return events.stream(request, "lobby")


def live_events() -> dict[str, str]:
    return lobby_cards.listing(None).events()


@require_POST
@login_required
def favourite(request: HttpRequest, slug: str) -> HttpResponse:
    """It says which way, and does not toggle, so that it is safe to repeat."""
    if (wanted := request.POST.get("favourite")) not in ("on", "off"):
        raise Refusal(Code.INVALID, "There is no such option.", field="favourite")
    chosen_tables.set_favourite(signed_in(request), access.table(slug), wanted == "on")
    return HttpResponse(status=204)


@posted_from("lobby")
@login_required
def switch(request: HttpRequest, slug: str) -> HttpResponse:
    """Leave this table for the one in `to`, or for the page of several tables if that is blank."""
    user, table, to = signed_in(request), access.table(slug), request.POST.get("to")
    other = access.table(to) if to else None
    if other:  # Before leaving, which would end a private shoe.
        Guest.of(user).require_watching(other)
    if user.is_player and other != table:
        sessions.leave(user, table)
    return redirect(other or "multi")
