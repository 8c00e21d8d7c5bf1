"""Players download what the house holds about them."""

import time

from allauth.account import app_settings
from allauth.account.decorators import reauthentication_required
from allauth.core.exceptions import ReauthenticationRequired
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_safe

from accounts.core.refusals import Code, Refusal
from accounts.core.web import signed_in_player
from accounts.identity import export
from accounts.identity.login.middleware import LAUNCHED_AT
from accounts.models import User


@require_safe
@login_required
@never_cache
def page(request: HttpRequest) -> HttpResponse:
    _require_proof(request, signed_in_player(request))
    return render(request, "profile/own_data.html")


@require_GET
@login_required
@never_cache
def download(request: HttpRequest) -> HttpResponse | StreamingHttpResponse:
    """The page asks for the password, so that the file is never the answer to that form."""
    player = signed_in_player(request)
    try:
        _require_proof(request, player)
    except ReauthenticationRequired:
        return redirect("own_data")
    try:
        pieces = export.own(player)
    except Refusal as refusal:
        messages.error(request, refusal.detail)
        return redirect("own_data")
    return StreamingHttpResponse(
        pieces,
        content_type="application/json; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, f"player-{player.pk}.json")},
    )


def _require_proof(request: HttpRequest, player: User) -> None:
    """A partner's player has no password, so a recent launch stands in for it."""
    if player.partner_id is None:
        _require_password(request)
    elif time.time() - request.session.get(LAUNCHED_AT, 0) > app_settings.REAUTHENTICATION_TIMEOUT:
        message = (
            "To download your data, open the game again from the site that sent you here, and return at once."
        )
        raise Refusal(Code.FORBIDDEN, message)


@reauthentication_required
def _require_password(request: HttpRequest) -> None:
    """The file has the identity document, which no page shows to a browser that was left signed in."""
