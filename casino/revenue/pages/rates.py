"""The page that lists the rates of gaming tax, and adds one."""

import uuid
from datetime import date
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from accounts import audit
from accounts.admin.common.actions import attempt
from accounts.admin.common.stale import EditForm
from accounts.calendar import days
from accounts.core.keys import idempotency
from accounts.core.web import signed_in
from casino.revenue import tax
from casino.revenue.models import TaxRate


class RateForm(EditForm):
    percent = forms.DecimalField(
        label="Rate, in percent of house win", min_value=0, max_value=100, decimal_places=tax.PLACES
    )
    first_day = forms.DateField(
        label="First gaming day",
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
        input_formats=["%Y-%m-%d"],
        help_text="Today or later. It covers the whole of that day.",
    )
    reason = forms.CharField(max_length=audit.MAX_REASON_LENGTH)


def page(request: HttpRequest) -> HttpResponse:
    user, is_sent = signed_in(request), request.method == "POST"
    if not user.has_perm(tax.PERMISSION if is_sent else "revenue.view_taxrate"):
        raise PermissionDenied
    today, rates = (
        days.read().day,
        list(TaxRate.objects.select_related("set_by").order_by("-first_day", "-pk")),
    )
    form = RateForm(request.POST if is_sent else None, initial={"first_day": today})
    form.opened_on({"the rates": len(rates)})

    def perform() -> str:
        tax.lock()
        form.require_fresh({"the rates": (count := TaxRate.objects.count())}, {"the rates": count + 1})
        rate = tax.set_rate(user, **form.cleaned_data)
        return f"Gaming tax is {tax.in_words(rate.percent)} from gaming day {rate.first_day}."

    key = request.POST.get("key")
    if outcome := attempt(
        form, lambda: idempotency.once(user, key, request.path, form.cleaned_data, perform)
    ):
        messages.success(request, outcome)
        return redirect("revenue:tax")
    context = {
        "title": "Gaming tax",
        "rates": _described(rates, today),
        "caveat": tax.caveat(),
        "form": form,
        "key": uuid.uuid4().hex,
        "submit_label": "Set the rate",
        "back": reverse("revenue:overview"),
    }
    return render(request, "admin/revenue/tax.html", admin.site.each_context(request) | context)


def _described(newest_first: list[TaxRate], today: date) -> list[dict[str, Any]]:
    described, next_from = [], date.max
    for rate in newest_first:
        if rate.first_day == next_from:
            state = "Replaced"
        else:
            state = "Planned" if rate.first_day > today else "In force" if today < next_from else "Ended"
        described.append({"rate": rate, "percent": tax.in_words(rate.percent), "state": state})
        next_from = rate.first_day
    return described
