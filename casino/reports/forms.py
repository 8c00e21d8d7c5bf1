from typing import Any

from django import forms

from accounts.core.refusals import Refusal
from baccarat.models import Table
from casino.reports.kinds import KINDS
from casino.reports.models import Report


def _day(label: str, **options: Any) -> forms.DateField:
    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")
    return forms.DateField(label=label, widget=widget, input_formats=["%Y-%m-%d"], **options)


def _tables() -> list[tuple[str, str]]:
    return [("", "All tables"), *Table.objects.values_list("slug", "name")]


class ReportForm(forms.Form):
    """Only parses the input. `actions.request` validates it."""

    kind = forms.ChoiceField(
        label="Report",
        choices=[(kind.name, kind.title) for kind in KINDS.values()],
    )
    period = forms.ChoiceField(
        choices=[
            ("", "From one day to another"),
            ("day", "One day"),
            ("month", "Month to date"),
            ("year", "Year to date"),
        ],
        required=False,
    )
    first_day = _day("First gaming day", required=False)
    last_day = _day("Last gaming day")
    table = forms.ChoiceField(choices=_tables, required=False)
    player = forms.CharField(
        required=False,
        max_length=150,
        help_text="A username. Leave it empty for all players.",
    )
    format = forms.ChoiceField(choices=Report.Format.choices)

    def clean(self) -> dict[str, Any]:
        """A named period ends on the last day, and sets the first."""
        values = self.cleaned_data
        period, last = values.pop("period", ""), values.get("last_day")
        if period and last:
            starts = {"day": last, "month": last.replace(day=1), "year": last.replace(month=1, day=1)}
            values["first_day"] = starts[period]
            self.errors.pop("first_day", None)
        elif not (period or values.get("first_day") or "first_day" in self.errors):
            self.add_error("first_day", "Give the first day, or choose another period.")
        return values

    def refuse(self, refusal: Refusal) -> None:
        field = {"from": "first_day", "to": "last_day"}.get(refusal.field, refusal.field)
        if field == "first_day" and self.data.get("period"):  # That field is hidden then.
            field = "last_day"
        self.add_error(field or None, refusal.detail)
