"""The page of partners' statements."""

from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from accounts.core import money
from casino.journal import statements
from casino.journal.statements import Statement
from casino.revenue import names, periods
from casino.revenue.pages.cells import cell
from casino.revenue.pages.period import PeriodForm
from casino.revenue.scope import Scope


class _Query(PeriodForm):
    partner = forms.TypedChoiceField(
        choices=lambda: [("", "All"), *names.of_partners().items()],
        coerce=int,
        empty_value=None,
        required=False,
    )


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    query = _Query(request)
    context = admin.site.each_context(request) | {"title": "Partner statements", "query": query}
    if query.is_valid():
        scope = Scope(**query.cleaned_data)
        asked = {"kind": "partners", "first_day": scope.first, "last_day": scope.last}
        context |= {
            "scope": scope,
            "is_provisional": query.is_provisional,
            "periods": [
                (
                    name,
                    f"?first={first}&last={last}&partner={scope.partner or ''}",
                    (first, last) == (scope.first, scope.last),
                )
                for name, (first, last) in periods.usual(query.moment.day).items()
            ],
            "statements": [
                _shown(each, scope) for each in statements.of_period(scope.first, scope.last, scope.partner)
            ],
            "export_url": f"{reverse('admin:reports_report_add')}?{urlencode(asked)}",
        }
    return render(request, "admin/journal/statements.html", context, status=200 if query.is_valid() else 400)


def _shown(statement: Statement, scope: Scope) -> dict[str, Any]:
    """The lines of each table add up to its last."""
    it = statement
    transfers = {"Transfers in": it.transfers_in, "Transfers out": -it.transfers_out}
    tables = {
        "Owed to the house": {"Opening": it.opening_owed, **transfers, "Closing": it.closing_owed},
        "Its players’ money": {
            "Opening balances": it.opening_balances,
            "Open stakes at the start": it.opening_open_stakes,
            **transfers,
            "Adjustments": it.adjustments,
            "Less house win": -it.house_win,
            "Less open stakes at the end": -it.closing_open_stakes,
            "Closing balances": it.closing_balances,
        },
        "Their play": {"Turnover": it.turnover, "Returned": -it.returned, "House win": it.house_win},
    }
    asked = {"first": scope.first, "last": scope.last, "partner": it.partner_id}
    return {
        "partner": it.partner,
        "net": it.net_transfers,
        "due": money.display(abs(it.net_transfers)),
        "unexplained": it.unexplained and money.display(it.unexplained),
        "tables": [
            (title, [(label, cell(amount)) for label, amount in lines.items()])
            for title, lines in tables.items()
        ],
        "revenue_url": f"{reverse('revenue:overview')}?{urlencode(asked)}",
    }
