"""The dashboard and the fragments that keep it fresh."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import Exists, F, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.admin.common.charts import OPTIONS as CHART_OPTIONS
from accounts.calendar import days
from accounts.core.sql.snapshots import snapshot
from accounts.core.web import signed_in
from accounts.models import House, User
from baccarat.models import Shoe
from baccarat.shoes import edges
from baccarat.staffing import shifts
from casino.dashboard import attention, charts, tables, takings

PRIVATE_SHOES_WATCHED = 12
"""Working out a shoe's edges is slow, so only the most deeply dealt are watched. Their edges move most."""


def _floor(user: User) -> dict[str, Any]:
    with snapshot(jit="off"):
        now, stopped = days.now(), House.objects.get().stopped_reason
        sees_tables = user.has_perm("baccarat.view_table")
        statuses = tables.statuses(now, all_stopped=bool(stopped)) if sees_tables else []
        context = {
            "now": now,
            "shift": shifts.at(now),
            "stopped_reason": stopped,
            "table_statuses": statuses,
            "attention": list(attention.items(user, statuses, now)),
            "sees_edges": edges.may_see(user),
        }
        if user.has_perm("baccarat.view_bet"):
            today = takings.of_day(days.day_of(now))
            day_before = today.day - days.ONE_DAY
            yesterday = takings.of_period(day_before, day_before)
            month = takings.of_period(today.day.replace(day=1), today.day)
            for each in statuses:
                pk = each.table.pk
                each.today, each.yesterday = today.by_table.get(pk, each.today), yesterday.by_table[pk]
                each.month, each.corrections = (
                    month.by_table[pk] + month.corrections[pk],
                    month.corrections[pk],
                )
            context |= {"yesterday": yesterday.total, "month": month.total}
            drawn = charts.of_takings(today, now)
            context |= {"takings": today, "charts": drawn, "chart_options": CHART_OPTIONS}
    return context


def index_context(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    """Unfold's DASHBOARD_CALLBACK."""
    return context | {"title": "The floor"} | _floor(signed_in(request))


@require_safe
def refresh(request: HttpRequest) -> HttpResponse:
    return render(request, "admin/dashboard/_refresh.html", _floor(signed_in(request)))


@require_safe
def shoe_watch(request: HttpRequest) -> HttpResponse:
    if not edges.may_see(signed_in(request)):
        raise PermissionDenied
    in_use = Shoe.objects.filter(ended_at=None, reshuffle=False).select_related("table", "player")
    with snapshot():
        seated = tables.live_sessions(days.now()).filter(player=OuterRef("player"), table=OuterRef("table"))
        deepest_first = (F("position") * 1.0 / F("decks")).desc()
        private = list(in_use.filter(Exists(seated)).order_by(deepest_first, "pk"))
        watched = edges.of_shoes(
            [*in_use.filter(player=None).order_by("table"), *private[:PRIVATE_SHOES_WATCHED]]
        )
    context = {"shoes": list(watched.items()), "left_out": len(private[PRIVATE_SHOES_WATCHED:])}
    return render(request, "admin/dashboard/_shoes.html", context)
