"""The page that shows and changes the named shifts."""

import uuid
from typing import Any

from django import forms
from django.conf import settings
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
from baccarat.staffing import shifts
from baccarat.staffing.shifts import Shift

_ROWS = range(1, shifts.MOST_SHIFTS + 1)


class ShiftsForm(EditForm):
    reason = forms.CharField(max_length=audit.MAX_REASON_LENGTH)

    def __init__(self, data: Any, planned: list[Shift]) -> None:
        super().__init__(data)
        for row in _ROWS:
            self.fields[f"name{row}"] = forms.CharField(
                label=f"Shift {row}", max_length=shifts.MAX_NAME_LENGTH, required=False
            )
            self.fields[f"start{row}"] = forms.TimeField(
                label=f"Shift {row} starts",
                required=False,
                input_formats=["%H:%M"],
                widget=forms.TimeInput({"type": "time"}, "%H:%M"),
            )
        for row, shift in enumerate(planned, 1):
            self.initial[f"name{row}"], self.initial[f"start{row}"] = shift
        self.opened_on({"the shifts": planned})

    def rows(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"name{row}"], self[f"start{row}"]) for row in _ROWS]

    def clean(self) -> None:
        """A row with no name is left out, since a time box is awkward to empty."""
        self.shifts = []
        for row in _ROWS:
            name, start = self.cleaned_data.get(f"name{row}"), self.cleaned_data.get(f"start{row}")
            if name and start is not None:
                self.shifts.append(Shift(name, start))
            elif name and not self.has_error(f"start{row}"):
                self.add_error(f"start{row}", "Give the time at which it starts.")


def page(request: HttpRequest) -> HttpResponse:
    user, is_sent = signed_in(request), request.method == "POST"
    if not user.has_perm(shifts.PERMISSION if is_sent else "baccarat.view_shiftplan"):
        raise PermissionDenied
    moment = days.read()
    tomorrow = moment.day + days.ONE_DAY
    today, planned = shifts.on(moment.day), shifts.on(tomorrow)
    form = ShiftsForm(request.POST if is_sent else None, planned)

    def perform() -> str:
        stored = shifts.on(shifts.lock().day + days.ONE_DAY)
        form.require_fresh({"the shifts": stored}, {"the shifts": form.shifts})
        plan = shifts.change(user, form.shifts, form.cleaned_data["reason"])
        return f"The new shifts hold from gaming day {plan.first_day}."

    key = request.POST.get("key")
    if outcome := attempt(
        form, lambda: idempotency.once(user, key, request.path, form.cleaned_data, perform)
    ):
        messages.success(request, outcome)
        return redirect("dashboard:shifts")
    plans = {"Today": today} | ({f"From {tomorrow}": planned} if planned != today else {})
    context = {
        "title": "Shifts",
        "plans": [(title, zip(plan, plan[1:] + plan[:1], strict=True)) for title, plan in plans.items()],
        "shift_now": shifts.at(moment.now, moment.day),
        "zone": settings.TIME_ZONE,
        "tomorrow": tomorrow,
        "form": form,
        "key": uuid.uuid4().hex,
        "submit_label": "Change shifts",
        "back": reverse("admin:index"),
    }
    return render(request, "admin/dashboard/shifts.html", admin.site.each_context(request) | context)
