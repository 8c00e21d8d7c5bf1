"""The page that shows and changes the account codes."""

import uuid
from collections.abc import Mapping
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
from casino.journal import codes
from casino.journal.chart import FIRST_CODES, accounts


def _editable(first_day: date, given: Mapping[str, str]) -> dict[str, Any]:
    return {"first_day": first_day} | {account.value: given.get(account.value, "") for account in accounts()}


class CodesForm(EditForm):
    first_day = forms.DateField(
        label="From gaming day",
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
        help_text="Today or later. Earlier days keep the codes that they had.",
    )
    reason = forms.CharField(max_length=audit.MAX_REASON_LENGTH)

    def __init__(self, data: Any, stored: dict[str, Any]) -> None:
        super().__init__(data, initial=stored)
        self.accounts = accounts()
        for account, about in self.accounts.items():
            hint = {"placeholder": f"As {self.accounts[account.main].title}"} if account.subaccount else {}
            self.fields[account.value] = forms.CharField(
                label=about.title,
                help_text=about.holds,
                max_length=codes.MAX_CODE_LENGTH,
                required=not account.subaccount,
                widget=forms.TextInput(hint),
            )
        self.opened_on(stored)

    def code_fields(self) -> list[forms.BoundField]:
        return [self[account.value] for account in self.accounts]


def _changes(history: codes.History) -> list[dict[str, Any]]:
    """Newest first, each with the codes that differ from those saved before it."""
    saved = [*(FIRST_CODES | chart.codes for chart in history.charts), FIRST_CODES]
    titles = {account.value: about.title for account, about in accounts().items()}
    return [
        {
            "chart": chart,
            "codes": [
                (title, before.get(name), after.get(name))
                for name, title in titles.items()
                if before.get(name) != after.get(name)
            ],
        }
        for chart, after, before in zip(history.charts, saved, saved[1:], strict=False)
    ]


def account_codes(request: HttpRequest) -> HttpResponse:
    user, is_sent = signed_in(request), request.method == "POST"
    if not user.has_perm(codes.PERMISSION if is_sent else codes.READ):
        raise PermissionDenied
    today, history = days.read().day, codes.History()
    planned_from, planned = history.planned(today)
    form = CodesForm(request.POST if is_sent else None, _editable(planned_from, planned))

    def perform() -> str:
        day, values = codes.lock().day, form.cleaned_data
        wanted = {account.value: values[account.value] for account in form.accounts}
        form.require_fresh(_editable(*codes.History().planned(day)), wanted)
        chart = codes.change(user, wanted, values["first_day"], values["reason"])
        return f"The new codes hold from gaming day {chart.first_day}."

    key = request.POST.get("key")
    if outcome := attempt(
        form, lambda: idempotency.once(user, key, request.path, form.cleaned_data, perform)
    ):
        messages.success(request, outcome)
        return redirect(request.path)
    shown = sorted(
        {today, *(chart.first_day for chart in history.charts if today < chart.first_day <= planned_from)}
    )
    context = {
        "title": "Account codes",
        "later_days": shown[1:],
        "accounts": [
            (account, about.title, [history.code(account, day) for day in shown])
            for account, about in form.accounts.items()
        ],
        "changes": _changes(history),
        "caveat": history.caveat(),
        "form": form,
        "key": uuid.uuid4().hex,
        "submit_label": "Change codes",
        "back": reverse("admin:index"),
    }
    return render(request, "admin/journal/codes.html", admin.site.each_context(request) | context)
