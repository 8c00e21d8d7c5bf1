"""The page that changes when alerts are raised."""

import uuid
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.core.validators import MinValueValidator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import capfirst

from accounts import audit
from accounts.admin.common.actions import attempt
from accounts.admin.common.columns import admin_url
from accounts.admin.common.stale import EditForm
from accounts.core.fields import AmountField, WholeNumberField
from accounts.core.keys import idempotency
from accounts.core.web import signed_in
from casino.risk.cases import thresholds
from casino.risk.models import Kind, Thresholds


def _form_field(field: Any) -> forms.Field:
    words = {"label": capfirst(field.verbose_name.split(": ")[-1]), "help_text": field.help_text}
    if field.name not in Thresholds.AMOUNTS:
        return WholeNumberField(validators=field.validators, **words)
    if any(isinstance(each, MinValueValidator) and each.limit_value == 0 for each in field.validators):
        return AmountField(signed=True, validators=[MinValueValidator(0)], **words)
    return AmountField(**words)


class ThresholdsForm(EditForm):
    reason = forms.CharField(max_length=audit.MAX_REASON_LENGTH)

    def __init__(self, data: Any, stored: dict[str, int]) -> None:
        super().__init__(data, initial=stored)
        self.fields |= {field.name: _form_field(field) for field in thresholds.FIELDS}
        self.opened_on(stored)

    def by_kind(self) -> list[tuple[str, list[forms.BoundField]]]:
        """A threshold's name begins with the same word as its kind's."""
        groups = {
            kind.label: [each for each in self if each.name.startswith(kind.split("_")[0])] for kind in Kind
        }
        return [(title, fields) for title, fields in groups.items() if fields]


def page(request: HttpRequest) -> HttpResponse:
    user, is_sent = signed_in(request), request.method == "POST"
    if not user.has_perm(thresholds.PERMISSION if is_sent else thresholds.READ):
        raise PermissionDenied
    form = ThresholdsForm(request.POST if is_sent else None, thresholds.values(Thresholds.current()))

    def perform() -> str:
        stored = thresholds.values(thresholds.lock())
        wanted = {name: form.cleaned_data[name] for name in stored}
        form.require_fresh(stored, wanted)
        thresholds.change(user, wanted, form.cleaned_data["reason"])
        return "The new thresholds are in force."

    key = request.POST.get("key")
    if outcome := attempt(
        form, lambda: idempotency.once(user, key, request.path, form.cleaned_data, perform)
    ):
        messages.success(request, outcome)
        return redirect(request.path)
    context = {
        "title": "Alert thresholds",
        "form": form,
        "key": uuid.uuid4().hex,
        "submit_label": "Change thresholds",
        "back": admin_url("risk.alert", "changelist"),
    }
    return render(request, "admin/alerts/thresholds.html", admin.site.each_context(request) | context)
