"""The bets behind a figure, under the lines in which they were rounded, so that every figure adds up."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from accounts.admin.common.columns import time_text
from baccarat.engine.spots import SPOTS
from baccarat.records.dated_bets import Cause
from casino.revenue import reading
from casino.revenue.pages import cells
from casino.revenue.pages.query import OF_A_LINE, Query

LINES_ON_A_PAGE, BETS_UNDER_A_LINE = 20, 10
BETS_ON_A_PAGE = 100
"""When the page shows only one line."""

_CHANGES = {
    (Cause.VOID, -1): "Voided",
    (Cause.CORRECTED_CARDS, -1): "Before correction",
    (Cause.CORRECTED_CARDS, 1): "As corrected",
}


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    query = Query(request)
    if not query.is_valid():
        return query.answer("overview")
    scope, skipped = query.scope, query.cleaned_data["page"] - 1
    with reading.snapshot():
        if scope.is_one_line:
            figures, lines = reading.total_and_lines(scope, 1)
            bets = reading.bets_of(lines, BETS_ON_A_PAGE, skipped * BETS_ON_A_PAGE)
            has_more = any(found and found[-1].number < found[-1].of_count for found in bets.values())
        else:
            figures, lines = reading.total_and_lines(scope, LINES_ON_A_PAGE + 1, skipped * LINES_ON_A_PAGE)
            lines, has_more = lines[:LINES_ON_A_PAGE], len(lines) > LINES_ON_A_PAGE
            bets = reading.bets_of(lines, BETS_UNDER_A_LINE)
    names = {name: query.names_of(name, [getattr(line, name) for line in lines]) for name in OF_A_LINE}
    shown = []
    for line in lines:
        its_bets = bets[line.scope]
        count = its_bets[0].of_count if its_bets else 0
        is_cut_short = count > len(its_bets) and not scope.is_one_line
        shown.append(
            {name: names[name][getattr(line, name)] for name in OF_A_LINE}
            | {
                "line": line,
                "cells": cells.of(line.figures),
                "bets": [_bet(bet) for bet in its_bets],
                "count": count,
                "all_url": is_cut_short and query.url("bets", line.scope),
            }
        )
    return query.answer(
        "bets",
        title="Revenue: the bets",
        scope=scope,
        filters=query.narrowed_to(),
        headings=cells.HEADINGS.values(),
        total=cells.of(figures),
        lines=shown,
        pages=query.pages("bets", has_more),
        back=query.url("overview", scope),
    )


def _bet(bet: Any) -> dict[str, Any]:
    return {
        "time": time_text(bet.counted_at),
        "round": bet.round_id,
        "round_url": reverse("admin:baccarat_round_change", args=[bet.round_id]),
        "spot": SPOTS[bet.spot].name,
        "url": reverse("admin:baccarat_bet_change", args=[bet.bet_id]),
        "result": bet.result.replace("_", " ").replace("-", " "),
        "change": _CHANGES.get((bet.cause, bet.sign), ""),
        "cells": cells.of(bet),
    }
