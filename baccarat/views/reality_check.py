from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts.core.web import signed_in
from accounts.protection import playtime
from baccarat.display import awareness


@require_http_methods(["GET", "POST"])
@login_required
@never_cache
def reality_check(request: HttpRequest) -> HttpResponse:
    """A POST acknowledges it."""
    if request.method == "POST":
        playtime.acknowledge_check(signed_in(request))
    check = playtime.check_of(signed_in(request))
    context = {"check": check, "state": awareness.of(check.wallet, check.moment)}
    return render(request, "table/_check_figures.html", context)
