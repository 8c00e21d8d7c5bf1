"""Players download what the house holds about them."""

from allauth.account.decorators import reauthentication_required
from allauth.core.exceptions import ReauthenticationRequired
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_safe

from accounts.core.refusals import Refusal
from accounts.core.web import signed_in_player
from accounts.identity import export


@require_safe
@login_required
@never_cache
def page(request: HttpRequest) -> HttpResponse:
    signed_in_player(request)
    _require_password(request)
    return render(request, "profile/own_data.html")


@require_GET
@login_required
@never_cache
def download(request: HttpRequest) -> HttpResponse | StreamingHttpResponse:
    """The page asks for the password, so that the file is never the answer to that form."""
    player = signed_in_player(request)
    try:
        _require_password(request)
        pieces = export.own(player)
    except ReauthenticationRequired:
        return redirect("own_data")
    except Refusal as refusal:
        messages.error(request, refusal.detail)
        return redirect("own_data")
    return StreamingHttpResponse(
        pieces,
        content_type="application/json; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, f"player-{player.pk}.json")},
    )


@reauthentication_required
def _require_password(request: HttpRequest) -> None:
    """The file has the identity document, which no page shows to a browser that was left signed in."""
