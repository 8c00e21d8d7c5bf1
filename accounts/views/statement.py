from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.core.filters import DayRange
from accounts.core.web import signed_in, signed_in_player
from accounts.ledger import statement
from accounts.views import withdrawals

PAGE_SIZE = 50


@require_safe
@login_required
@never_cache
def page(request: HttpRequest) -> HttpResponse:
    player = signed_in_player(request)
    context = statement.page_context(player, player.pk, request.GET, PAGE_SIZE) | withdrawals.panel(request)
    return render(request, "wallet/statement.html", context, status=400 if context["form"].errors else 200)


@require_safe
@login_required
@never_cache
def download(request: HttpRequest) -> HttpResponse | StreamingHttpResponse:
    player, form = signed_in(request), DayRange(request.GET)
    if not form.is_valid():
        return page(request)  # It shows what is wrong beside the days.
    found = statement.of(player, player.pk, **form.cleaned_data)
    return StreamingHttpResponse(
        statement.as_csv(found),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, found.filename)},
    )
