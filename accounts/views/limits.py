"""The Limits page, and the page that sets the reality check's interval."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from accounts.core import times
from accounts.core.fields import limit_field
from accounts.core.refusals import Refusal
from accounts.core.web import posted_from, signed_in_player
from accounts.models import User
from accounts.models.protection import SCOPES
from accounts.protection import limits, playtime
from accounts.protection.usage import LimitUsage

GROUPS = {
    "deposit": (
        gettext_lazy("Deposits"),
        gettext_lazy("The most you can pay in. A withdrawal does not make room for more."),
    ),
    "loss": (
        gettext_lazy("Losses"),
        gettext_lazy("The most you can lose: stakes less what they return. A bet in play counts as lost."),
    ),
    "wager": (gettext_lazy("Wagers"), gettext_lazy("The most you can stake, whether you win or lose.")),
    "minutes": (
        gettext_lazy("Time played"),
        gettext_lazy("The longest you can play in a day, over all tables."),
    ),
}
CHECK_CHOICES = (1, 5, 10, 15, 20, 30, 45, 60, 90, 120)


class LimitForm(forms.Form):
    def __init__(self, name: str, data: Any = None) -> None:
        super().__init__(data, auto_id=f"{name}_%s")
        self.fields["value"] = limit_field(SCOPES[name])
        if data is not None:  # It is shown again only with an error, which may be far down the page.
            self.fields["value"].widget.attrs["autofocus"] = True


class CheckForm(forms.Form):
    def __init__(self, data: Any, current: int | None) -> None:
        super().__init__(data, initial={"minutes": current or 0})
        offered = sorted({*CHECK_CHOICES, current or CHECK_CHOICES[0]})
        self.fields["minutes"] = forms.TypedChoiceField(
            choices=[*((each, limits.in_minutes(each)) for each in offered), (0, _("Never"))],
            coerce=int,
            widget=forms.RadioSelect,
        )


@require_safe
@login_required
@never_cache
def page(request: HttpRequest) -> HttpResponse:
    return _render(request, signed_in_player(request), {})


@posted_from("limits")
@login_required
@never_cache
def change(request: HttpRequest, name: str) -> HttpResponse:
    player, step = signed_in_player(request), request.POST.get("step")
    if name not in SCOPES:
        raise Http404
    form = LimitForm(name, request.POST)
    try:
        if step == "confirm":
            usages = limits.confirm(player, name)
        elif step == "cancel":
            usages = limits.cancel(player, name)
        elif step == "remove":
            usages = limits.choose(player, {name: None})
        elif form.is_valid():
            usages = limits.choose(player, {name: form.cleaned_data["value"]})
        else:
            return _render(request, player, {name: form})
    except Refusal as refusal:
        if step not in ("confirm", "cancel", "remove"):  # Keep what was typed.
            form.add_error("value", refusal.detail)
            return _render(request, player, {name: form})
        messages.error(request, refusal.detail)
    else:
        messages.success(request, _outcome(next(each for each in usages if each.limit.name == name)))
    return redirect("limits")


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
@never_cache
def check_interval(request: HttpRequest) -> HttpResponse:
    player = signed_in_player(request)
    if request.POST.get("step") == "acknowledge":
        playtime.acknowledge_check(player)
        messages.success(request, _("You have acknowledged your reality check."))
        return redirect("check_interval")
    form = CheckForm(request.POST if request.method == "POST" else None, player.wallet.check_minutes)
    if form.is_valid():
        minutes = form.cleaned_data["minutes"] or None
        try:
            playtime.choose_check(player, minutes)
        except Refusal as refusal:
            form.add_error("minutes", refusal.detail)
        else:
            told = _("Your reality check comes every {time}.") if minutes else _("Your reality check is off.")
            messages.success(request, told.format(time=limits.in_minutes(minutes or 0)))
            return redirect("check_interval")
    context = {"form": form, "check": playtime.check_of(player)}
    return render(request, "profile/check_interval.html", context, status=400 if form.errors else 200)


def _render(request: HttpRequest, player: User, refused: Mapping[str, LimitForm]) -> HttpResponse:
    rows = [
        (each, refused.get(each.limit.name) or LimitForm(each.limit.name))
        for each in limits.usage_of(player.pk)
    ]
    groups = [
        {
            "measure": measure,
            "title": title,
            "meaning": meaning,
            "rows": [row for row in rows if row[0].limit.scope.measure == measure],
        }
        for measure, (title, meaning) in GROUPS.items()
    ]
    context = {"groups": groups, "day_start": settings.CASINO_DAY_START, "zone": settings.TIME_ZONE}
    return render(request, "profile/limits.html", context, status=400 if refused else 200)


def _outcome(usage: LimitUsage) -> str:
    limit = usage.limit
    gaps = {"limit": limit, "value": limits.show(limit.scope, limit.in_force)}
    if limit.in_force is None:
        return _("You have no {limit}.").format(**gaps)
    if usage.loosening:
        told = _("Your {limit} stays at {value} for now. You can confirm the change here from {time}.")
        return told.format(**gaps, time=times.in_words(usage.loosening.confirm_from))
    if limit.in_force == limit.own:
        return _("Your {limit} is {value}.").format(**gaps)
    return _("Your {limit} is {value}, as set by the casino.").format(**gaps)
