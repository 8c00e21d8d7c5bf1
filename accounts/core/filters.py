"""Filters in a query string, read the same way by pages and the API."""

from datetime import date
from typing import Any

from django import forms

from accounts.core.refusals import Code, Refusal
from accounts.core.typed import numerals


class _DayField(forms.DateField):
    def to_python(self, value: Any) -> date | None:
        return super().to_python(numerals.plain(value) if isinstance(value, str) else value)


def _day(label: str) -> forms.DateField:
    return _DayField(
        label=label,
        required=False,
        input_formats=["%Y-%m-%d"],
        widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
        error_messages={"invalid": "Write a day as YYYY-MM-DD."},
    )


class DayRange(forms.Form):
    """Gaming days, both included. Either end may be left open."""

    date_from = _day("From")
    date_to = _day("To")

    def add_prefix(self, field_name: str) -> str:
        """The query's names are `from` and `to`, but a field cannot be called `from` in Python."""
        return field_name.removeprefix("date_")

    def clean(self) -> None:
        first, last = self.cleaned_data.get("date_from"), self.cleaned_data.get("date_to")
        if first and last and first > last:
            self.add_error("date_to", "The last day is before the first.")

    def read(self) -> dict[str, Any]:
        """The values, or a refusal that names the first at fault."""
        for field, errors in self.errors.items():
            raise Refusal(Code.INVALID, "{error}", error=errors[0], field=self.add_prefix(field))
        return self.cleaned_data
