"""Choosing a time-out or self-exclusion, and confirming it."""

import uuid
from datetime import timedelta

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from accounts.calendar import days
from accounts.core.refusals import Refusal
from accounts.core.web import signed_in_player, submit_once
from accounts.models.ledger import BreakKind
from accounts.protection import breaks

PURPOSES = {
    BreakKind.TIME_OUT: "A short pause, to cool off.",
    BreakKind.EXCLUSION: "A long stop, if gambling is doing you harm.",
}
LENGTHS = {
    1: "24 hours",
    3: "3 days",
    7: "1 week",
    30: "30 days",
    42: "6 weeks",
    184: "6 months",
    366: "1 year",
    731: "2 years",
    1827: "5 years",
    breaks.LONGEST: "For good",
}


class ConfirmationForm(forms.Form):
    understood = forms.BooleanField(
        label="I understand that this cannot be undone.",
        error_messages={"required": "Tick the box to start your break."},
    )


@require_safe
@login_required
@never_cache
def page(request: HttpRequest) -> HttpResponse:
    ends, now = signed_in_player(request).wallet.break_until, days.now()
    longer = {  # By more than a day, or the break just taken would be on offer again.
        length: label for length, label in LENGTHS.items() if not ends or now + timedelta(length - 1) > ends
    }
    offers = [
        {
            "title": kind.label,
            "purpose": purpose,
            "lengths": {length: label for length, label in longer.items() if length in breaks.DAYS[kind]},
        }
        for kind, purpose in PURPOSES.items()
    ]
    context = {"offers": [offer for offer in offers if offer["lengths"]], "is_on": ends and ends > now}
    return render(request, "profile/breaks.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
@never_cache
def confirm(request: HttpRequest) -> HttpResponse:
    player = signed_in_player(request)
    length = next((length for length in LENGTHS if str(length) == request.GET.get("days")), None)
    if length is None:
        messages.error(request, "Choose how long your break should last.")
        return redirect("breaks")
    form = ConfirmationForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            kind = submit_once(request, lambda: breaks.take(player, length).get_break_kind_display())
        except Refusal as refusal:
            messages.error(request, refusal.detail)
            return redirect("breaks")
        messages.success(request, f"Your {kind.lower()} has started.")
        return redirect("breaks")
    context = {
        "form": form,
        "key": uuid.uuid4().hex,
        "kind": breaks.kind_of(length).label,
        "length": LENGTHS[length],
        "until": days.now() + timedelta(length),
    }
    return render(request, "profile/confirm_break.html", context, status=400 if form.errors else 200)
