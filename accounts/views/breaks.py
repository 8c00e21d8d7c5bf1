"""Choosing a time-out or self-exclusion, and confirming it."""

import uuid
from datetime import timedelta
from typing import NamedTuple

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe
from django_stubs_ext import StrOrPromise

from accounts.calendar import days
from accounts.core.refusals import Refusal
from accounts.core.web import signed_in_player, submit_once
from accounts.models import Wallet
from accounts.models.ledger import BreakKind
from accounts.protection import breaks


class Wording(NamedTuple):
    title: StrOrPromise
    purpose: StrOrPromise
    onward: StrOrPromise
    confirm: StrOrPromise
    start: StrOrPromise
    started: StrOrPromise


WORDING = {
    BreakKind.TIME_OUT: Wording(
        gettext_lazy("Time-out"),
        gettext_lazy("A short pause, to cool off."),
        gettext_lazy("Continue to time-out"),
        gettext_lazy("Confirm your time-out"),
        gettext_lazy("Start my time-out"),
        gettext_lazy("Your time-out has started."),
    ),
    BreakKind.EXCLUSION: Wording(
        gettext_lazy("Self-exclusion"),
        gettext_lazy("A long stop, if gambling is doing you harm."),
        gettext_lazy("Continue to self-exclusion"),
        gettext_lazy("Confirm your self-exclusion"),
        gettext_lazy("Start my self-exclusion"),
        gettext_lazy("Your self-exclusion has started."),
    ),
}
LENGTHS = {
    1: gettext_lazy("24 hours"),
    3: gettext_lazy("3 days"),
    7: gettext_lazy("1 week"),
    30: gettext_lazy("30 days"),
    42: gettext_lazy("6 weeks"),
    184: gettext_lazy("6 months"),
    366: gettext_lazy("1 year"),
    731: gettext_lazy("2 years"),
    1827: gettext_lazy("5 years"),
    breaks.LONGEST: gettext_lazy("For good"),
}


class ConfirmationForm(forms.Form):
    understood = forms.BooleanField(
        label=gettext_lazy("I understand that this cannot be undone."),
        error_messages={"required": gettext_lazy("Tick the box to start your break.")},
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
            "wording": wording,
            "lengths": {length: label for length, label in longer.items() if length in breaks.DAYS[kind]},
        }
        for kind, wording in WORDING.items()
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
        messages.error(request, _("Choose how long your break should last."))
        return redirect("breaks")
    form = ConfirmationForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            submit_once(request, lambda: breaks.take(player, length).break_kind)
        except Refusal as refusal:
            messages.error(request, refusal.detail)
            return redirect("breaks")
        kind = BreakKind(Wallet.objects.get(pk=player.pk).break_kind)
        messages.success(request, WORDING[kind].started)
        return redirect("breaks")
    context = {
        "form": form,
        "key": uuid.uuid4().hex,
        "wording": WORDING[breaks.kind_of(length)],
        "length": LENGTHS[length],
        "until": days.now() + timedelta(length),
    }
    return render(request, "profile/confirm_break.html", context, status=400 if form.errors else 200)
