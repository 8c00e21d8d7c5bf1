from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.core import rights
from accounts.core.filters import DayRange
from accounts.core.web import signed_in
from accounts.ledger import statement
from accounts.views import withdrawals

PAGE_SIZE = 50


@require_safe
@login_required
@never_cache
def page(request: HttpRequest) -> HttpResponse:
    player, form = signed_in(request), DayRange(request.GET)
    rights.require_player(player)
    if not form.is_valid():
        return render(
            request, "wallet/statement.html", withdrawals.panel(request) | {"form": form}, status=400
        )
    found = statement.of(player, player.pk, **form.cleaned_data)
    context = {
        "form": DayRange(initial={"date_from": found.date_from, "date_to": found.date_to}),
        "statement": found,
        "page": found.page(request.GET, PAGE_SIZE),
        "day_start": settings.CASINO_DAY_START,
    }
    return render(request, "wallet/statement.html", withdrawals.panel(request) | context)


@require_safe
@login_required
@never_cache
def download(request: HttpRequest) -> HttpResponse | StreamingHttpResponse:
    player, form = signed_in(request), DayRange(request.GET)
    if not form.is_valid():
        return page(request)  # It shows what is wrong beside the days.
    return csv_response(statement.of(player, player.pk, **form.cleaned_data))


def csv_response(found: statement.Statement) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        statement.as_csv(found),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, found.filename)},
    )
