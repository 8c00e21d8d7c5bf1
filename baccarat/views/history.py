from collections.abc import Iterable, Mapping
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.core import paging, rights
from accounts.core.web import signed_in
from accounts.models import User
from baccarat import shoes
from baccarat.display import round_state
from baccarat.engine import commentary
from baccarat.engine.coup import Side
from baccarat.models import Correction, Round
from baccarat.play import preferences
from baccarat.records import access, history
from baccarat.tables import paytable
from baccarat.templatetags.cards import face

PAGE_SIZE = 25
RECENT_ROUNDS = 5


@require_safe
@login_required
@never_cache
def page(request: HttpRequest) -> HttpResponse:
    player, form = signed_in(request), history.Filters(request.GET)
    rights.require_player(player)
    if not form.is_valid():
        return render(request, "history/list.html", {"form": form}, status=400)
    context = {"form": form, "day_start": settings.CASINO_DAY_START}
    listing = _listing(player, form.cleaned_data, request.GET, PAGE_SIZE)
    return render(request, "history/list.html", context | listing)


@require_safe
@login_required
@never_cache
def recent(request: HttpRequest, slug: str) -> HttpResponse:
    """For a table's Information panel."""
    listing = _listing(signed_in(request), {"table": access.table(slug)}, {}, RECENT_ROUNDS)
    return render(request, "history/_recent.html", listing)


@require_safe
@login_required
@never_cache
def replay(request: HttpRequest, id: int) -> HttpResponse:
    player = signed_in(request)
    own = history.own_round(player, id)
    context = {
        "rules": own.round.rule_set,
        "rows": paytable.rows(own.round.rule_set),
        "balances": history.balances(own),
        "earlier": [_replaced(correction) for correction in own.corrections],
        "seed": shoes.published_seed(own.round.shoe),
        "preferences": preferences.of(player),
    }
    return render(request, "history/replay.html", context | _described(own))


def _listing(player: User, filters: Mapping[str, Any], query: Mapping[str, Any], size: int) -> dict[str, Any]:
    found = paging.page(history.matching(player, **filters), "round_id", query, size)
    return {"page": found, "rounds": [_described(own) for own in history.load(player, found.rows)]}


def _described(own: history.OwnRound) -> dict[str, Any]:
    dealt = round_state.public(own.round)
    steps = _with_faces(dealt["steps"])
    return {
        "own": own,
        "round": own.round,
        "dealt": dealt,
        "steps": steps,
        "hands": _by_side(steps),
        "spots": round_state.stacks(own.bets),
        "is_settled": own.round.status == Round.Status.SETTLED,
    }


def _replaced(correction: Correction) -> dict[str, Any]:
    cards = correction.previous_cards.split()
    hands = _by_side(_with_faces(commentary.steps(cards)))
    return {"correction": correction, "hands": hands, "verdict": round_state.verdict(cards)}


def _with_faces(steps: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
    return [{**step, "face": face(step["card"])} for step in steps]


def _by_side(steps: list[dict[str, Any]]) -> dict[str, list[dict[str, Any]]]:
    return {side.value: [step for step in steps if step["side"] is side] for side in Side}
