from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.core.refusals import Code, Refusal
from accounts.core.web import signed_in
from baccarat.betting import sessions, switch_checks
from baccarat.display import limit_sign, private_state, shared_state, table_state
from baccarat.models import Table
from baccarat.play import preferences
from baccarat.records import access
from baccarat.records.guests import Guest
from baccarat.tables import paytable


@require_safe
@login_required
@never_cache
def page(request: HttpRequest, slug: str) -> HttpResponse:
    table = access.table(slug)
    if table.slug != slug:  # Not permanent, since the table may be given its old address again.
        return redirect(table)
    try:
        return _page(request, table)
    except Refusal as refusal:
        if refusal.code != Code.TABLE_RESERVED:
            raise
        context = {"title": table.local_name, "code": refusal.code, "detail": refusal.detail}
        return render(request, "refusal.html", context, status=refusal.status)


def _page(request: HttpRequest, table: Table) -> HttpResponse:
    user = signed_in(request)
    if table.is_private:
        shown: table_state.Json = private_state.current(user, table) | {"rules": table.rule_set}
        mine = shown["state"]
    else:
        shown = shared_state.public(table)
        mine = shown["own"] = shared_state.own(user, table)
    if mine["shutOut"]:
        Guest.of(user).require_watching(table)
    rules, chosen, own = shown["rules"], preferences.of(user), mine["maximums"]
    rows = paytable.rows(rules, own)
    setup = {
        "preferences": chosen,
        "chips": paytable.chips_of(table, rules, own),
        "firstChip": paytable.first_chip(table, rules, own),
        "spots": paytable.for_scripts(rules, own),
        "maximums": own,
        "noOppositeBets": table.no_opposite_bets,
        "rulesVersion": rules.version,
        "mode": table.mode,
        "messages": [str(message) for message in messages.get_messages(request)],
        "user": user.pk,
        "seat": f"{user.pk}:{table.pk}",
    }
    context = {
        "awareness": mine["awareness"],
        "rows": rows,
        "limit_sign": limit_sign.lines(rows),
        "felt": paytable.felt(rules, own),
        "has_own_maximums": rows != paytable.rows(rules),
        "setup": setup,
        "options": {
            name.replace("-", "_"): {"name": name, "chosen": chosen[name], **choice._asdict()}
            for name, choice in preferences.CHOICES.items()
        },
    }
    return render(request, "table/page.html", shown | context)


@require_safe
@login_required
@never_cache
def state(request: HttpRequest, slug: str) -> HttpResponse:
    return render(
        request, "table/_update.html", private_state.current(signed_in(request), access.table(slug))
    )


@require_POST
@login_required
def leave(request: HttpRequest, slug: str) -> HttpResponse:
    if signed_in(request).is_player:
        sessions.leave(signed_in(request), access.table(slug))
    return redirect("lobby")


@require_POST
@login_required
def leave_others(request: HttpRequest, slug: str) -> HttpResponse:
    switch_checks.leave_all_but(signed_in(request), access.table(slug))
    return HttpResponse(status=204)


@require_POST
@login_required
def store_preferences(request: HttpRequest) -> HttpResponse:
    chosen = {name: str(value) for name, value in request.POST.items() if name != "csrfmiddlewaretoken"}
    preferences.store(signed_in(request), chosen)
    return HttpResponse(status=204)
