"""The account page."""

from datetime import timedelta
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.branding import terms
from accounts.calendar import days
from accounts.core.web import signed_in
from accounts.ledger import spending
from accounts.protection import limits
from accounts.views import net_chart

SPANS = {
    7: gettext_lazy("7 days"),
    30: gettext_lazy("30 days"),
    90: gettext_lazy("90 days"),
    365: gettext_lazy("1 year"),
}
USUAL_SPAN = 30


@require_safe
@login_required
@never_cache
def page(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    span = next((span for span in SPANS if str(span) == request.GET.get("days")), USUAL_SPAN)
    return render(request, "profile/account.html", _play(user.pk, span) if user.is_player else {})


def _play(player_id: int, span: int) -> dict[str, Any]:
    since = days.today() - timedelta(days=span - 1)
    played = spending.days_played(player_id, since)
    return {
        "accepted": terms.last_accepted(player_id),
        "spans": SPANS,
        "span": span,
        "recent": spending.totals(player_id, since),
        "ever": spending.totals(player_id),
        "played": played,
        "chart": net_chart.draw({row.day: row.net for row in played}, since, span),
        "in_force": [each for each in limits.usage_of(player_id) if each.limit.in_force is not None],
    }
