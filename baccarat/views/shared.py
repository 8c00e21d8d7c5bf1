"""The requests of a shared or dealer table's page."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from accounts.core.web import arrival_of, signed_in, submit_once
from baccarat import tables
from baccarat.display import shared_state
from baccarat.models import Table
from baccarat.play import reveal, shared, turns
from baccarat.records import access, guests
from baccarat.views import events, slips


def _own(request: HttpRequest, table: Table) -> HttpResponse:
    return render(request, "table/_state.html", {"state": shared_state.own(signed_in(request), table)})


def _round_id(request: HttpRequest, slug: str) -> int:
    access.table(slug)
    return slips.number(request.POST, "round")


def _own_after(request: HttpRequest, round_id: int) -> HttpResponse:
    """Money has moved, so this must not refuse. It finds the table by the round, in case the slug has changed."""
    return _own(request, Table.objects.get(rounds=round_id))


@require_GET
@login_required
@never_cache
def own(request: HttpRequest, slug: str) -> HttpResponse:
    return _own(request, access.table(slug))


@require_POST
@login_required
def place(request: HttpRequest, slug: str) -> HttpResponse:
    round_id, played = slips.submit(request, lambda: _round_id(request, slug))
    return _own(request, played.round.table) if played else _own_after(request, round_id)


@require_POST
@login_required
def take_back(request: HttpRequest, slug: str) -> HttpResponse:
    latest, arrived = request.POST.get("which") == "latest", arrival_of(request)

    def work() -> int:
        return shared.take_back(
            signed_in(request), _round_id(request, slug), latest=latest, arrived=arrived
        ).round.pk

    asked = slips.number(request.POST, "round")
    return _own_after(
        request, turns.take(signed_in(request), asked, lambda: submit_once(request, work), arrived)
    )


@require_POST
@login_required
def squeeze(request: HttpRequest, slug: str) -> HttpResponse:
    player = signed_in(request)
    round_id, place, peel = (slips.number(request.POST, name) for name in ("round", "place", "peel"))
    direction = slips.number(request.POST, "direction") if "direction" in request.POST else 0
    card = turns.take(player, round_id, lambda: reveal.squeeze(player, round_id, place, peel, direction))
    return render(request, "table/_state.html", {"state": {"card": card}})


@require_GET
@login_required
def stream(request: HttpRequest, slug: str) -> HttpResponse:
    table = access.table(slug)
    tables.require_mode(table, Table.Mode.SHARED, Table.Mode.DEALER)
    guests.require_watching(signed_in(request), table)
    return events.stream(request, "table", table.pk)
