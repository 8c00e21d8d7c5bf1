"""The gaming days that a page of the books is asked to show. They are the month so far unless the address says."""

from datetime import date
from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from accounts.calendar import days
from accounts.core.web import signed_in

PERMISSION = "revenue.view_revenue"
EARLIEST_DAY = date(2000, 1, 1)
MOST_DAYS = 731


def _day(label: str) -> forms.DateField:
    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")
    return forms.DateField(label=label, widget=widget, input_formats=["%Y-%m-%d"])


class PeriodForm(forms.Form):
    first = _day("First gaming day")
    last = _day("Last gaming day")

    def __init__(self, request: HttpRequest, **usual: Any) -> None:
        if not signed_in(request).has_perm(PERMISSION):
            raise PermissionDenied
        self.request, self.moment = request, days.read()
        usual |= {"first": self.moment.day.replace(day=1), "last": self.moment.day}
        super().__init__(usual | {name: value for name, value in request.GET.items() if value})

    def clean(self) -> None:
        if self.errors:
            return
        values, today = self.cleaned_data, self.moment.day
        # Days still to come would make the period before longer than the play that it is set beside.
        first, last = values["first"], min(values["last"], today)
        values["last"] = last
        if not EARLIEST_DAY <= first <= today:
            self.add_error("first", f"Choose a day from {EARLIEST_DAY} to today, {today}.")
        elif last < first:
            self.add_error("last", "The last day is before the first.")
        elif (last - first).days >= MOST_DAYS:
            self.add_error("last", f"A period covers at most {MOST_DAYS} days.")

    @property
    def is_provisional(self) -> bool:
        return bool(self.cleaned_data["last"] > (self.moment.house.closed_through or date.min))
