"""The dealer's console."""

import hashlib
from collections.abc import Callable

import orjson
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_GET, require_POST, require_safe

from accounts import audit
from accounts.calendar import days
from accounts.controls import approvals
from accounts.core import rights
from accounts.core.web import signed_in, submit_once
from baccarat import tables
from baccarat.display import console_state, table_state
from baccarat.engine.cards import RANKS
from baccarat.models import Table
from baccarat.play import dealer, voiding
from baccarat.records import access
from baccarat.rounds import lifecycle
from baccarat.staffing import sign_ons
from baccarat.views import events, slips

_SUITS = {
    "s": gettext_lazy("Spades"),
    "h": gettext_lazy("Hearts"),
    "d": gettext_lazy("Diamonds"),
    "c": gettext_lazy("Clubs"),
}

_WITHDRAWN = "Withdrawn at the console"  # not translated


def _table(request: HttpRequest, slug: str) -> Table:
    rights.require(signed_in(request), dealer.PERMISSION)
    table = access.table(slug)
    tables.require_mode(table, Table.Mode.DEALER)
    return table


def _boards(table: Table) -> table_state.Json:
    on_boards = lifecycle.shoe_on_boards(table, lifecycle.round_in_play(table))
    return table_state.shoe_and_boards(
        table, lifecycle.active_shoe(table), table.rule_set, days.today(), on_boards
    )


def _state(request: HttpRequest, table: Table) -> HttpResponse:
    return render(request, "table/_state.html", {"state": console_state.state(table, signed_in(request))})


@require_safe
@login_required
@never_cache
@ensure_csrf_cookie
def page(request: HttpRequest, slug: str) -> HttpResponse:
    table = _table(request, slug)
    context = {
        "state": console_state.state(table, signed_in(request)),
        "ranks": {rank: rank.replace("T", "10") for rank in RANKS},
        "suits": _SUITS,
        "reason_length": audit.MAX_REASON_LENGTH,
    }
    return render(request, "console/page.html", _boards(table) | context)


@require_GET
@login_required
@never_cache
def state(request: HttpRequest, slug: str) -> HttpResponse:
    return _state(request, _table(request, slug))


@require_POST
@login_required
def act(request: HttpRequest, slug: str, verb: str) -> HttpResponse:
    table, user, form = _table(request, slug), signed_in(request), request.POST

    def number(name: str) -> int:
        return slips.number(form, name)

    def text(name: str) -> str:
        return form.get(name, "")

    verbs: dict[str, Callable[[], object]] = {
        "sign-on": lambda: sign_ons.sign_on(user, table),
        "sign-off": lambda: sign_ons.sign_off(user, table),
        "new-shoe": lambda: dealer.start_shoe(user, table.pk),
        "burn": lambda: dealer.record_burn(user, table.pk, text("card")),
        "open": lambda: dealer.open_betting(user, table.pk),
        "close": lambda: dealer.close_betting(user, number("round")),
        "card": lambda: dealer.enter_card(user, number("round"), number("place"), text("card")),
        "undo": lambda: dealer.undo_card(user, number("round"), number("place")),
        "confirm": lambda: dealer.confirm(user, number("round"), text("cards").split()),
        "cut-card": lambda: dealer.call_last_round(user, number("round"), called=text("called") == "true"),
        "void": lambda: voiding.void(user, number("round"), text("reason")),
        "withdraw": lambda: approvals.decline(user, number("approval"), _WITHDRAWN),
    }
    if verb not in verbs:
        raise Http404

    def work() -> None:
        verbs[verb]()

    submit_once(request, work)
    return _state(request, table)


@require_GET
@login_required
def stream(request: HttpRequest, slug: str) -> HttpResponse:
    return events.stream(request, "console", _table(request, slug).pk)


def live_events(table_id: int) -> dict[str, str]:
    """`changed` only tells the page to fetch its state, so that states arrive in order with the page's own requests."""
    table = Table.objects.get(pk=table_id)
    return {
        "road": render_to_string("console/_road.html", _boards(table)),
        "changed": hashlib.sha256(orjson.dumps(console_state.state(table) | {"now": None})).hexdigest(),
    }
