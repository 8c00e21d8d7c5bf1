"""The requests of a shared or dealer table's page."""

from collections.abc import Callable

import orjson
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from accounts.core.web import signed_in, submit_once
from accounts.models import User
from baccarat import tables
from baccarat.models import Round, Table
from baccarat.play import reveal, shared
from baccarat.records import access
from baccarat.views import events, shared_state, slips


def _own(request: HttpRequest, table: Table) -> HttpResponse:
    return render(request, "table/_state.html", {"state": shared_state.own(signed_in(request), table)})


def _change_bets(
    request: HttpRequest, slug: str, change: Callable[[User, int], shared.Placed]
) -> HttpResponse:
    """All that can refuse is inside `work`, so a refusal always means that no money moved.

    The answer is drawn for the round's own table, which a change of address cannot hide.
    """
    changed: list[Table] = []

    def work() -> int:
        access.table(slug)
        round = change(signed_in(request), slips.number(request.POST, "round")).round
        changed.append(round.table)
        return round.pk

    round_id = submit_once(request, work)
    return _own(request, changed[0] if changed else Round.objects.get(pk=round_id).table)


@require_GET
@login_required
@never_cache
def own(request: HttpRequest, slug: str) -> HttpResponse:
    return _own(request, access.table(slug))


@require_POST
@login_required
def place(request: HttpRequest, slug: str) -> HttpResponse:
    return _change_bets(request, slug, lambda player, pk: shared.place(player, pk, slips.read(request.POST)))


@require_POST
@login_required
def take_back(request: HttpRequest, slug: str) -> HttpResponse:
    latest = request.POST.get("which") == "latest"
    return _change_bets(request, slug, lambda player, pk: shared.take_back(player, pk, latest=latest))


@require_POST
@login_required
def squeeze(request: HttpRequest, slug: str) -> HttpResponse:
    numbers = (slips.number(request.POST, name) for name in ("round", "place", "peel"))
    card = reveal.squeeze(signed_in(request), *numbers)
    return render(request, "table/_state.html", {"state": {"card": card}})


@require_GET
@login_required
def stream(request: HttpRequest, slug: str) -> HttpResponse:
    table = access.table(slug)
    tables.require_mode(table, Table.Mode.SHARED, Table.Mode.DEALER)
    return events.stream(request, "table", table.pk)


def live_events(table_id: int) -> dict[str, str]:
    seen = shared_state.public(Table.objects.get(pk=table_id))
    # The state goes last: the page holds the boards back until it has shown that state's cards.
    return {
        "boards": render_to_string("boards/_boards.html", seen),
        "shoe": render_to_string("table/_shoe.html", seen),
        "state": orjson.dumps(seen["state"]).decode(),
    }
