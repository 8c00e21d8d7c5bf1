"""Filters in a query string, read the same way by pages and the API."""

from datetime import date
from typing import Any

from django import forms
from django.utils.translation import gettext, gettext_lazy, pgettext_lazy
from django_stubs_ext import StrOrPromise

from accounts.core.refusals import Code, Refusal
from accounts.core.typed import numerals

_UNREADABLE = "Write a day as YYYY-MM-DD."
_BACKWARDS = "The last day is before the first."


class _DayField(forms.DateField):
    def to_python(self, value: Any) -> date | None:
        return super().to_python(numerals.plain(value) if isinstance(value, str) else value)


def _day(label: StrOrPromise) -> forms.DateField:
    return _DayField(
        label=label,
        required=False,
        input_formats=["%Y-%m-%d"],
        widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
        error_messages={"invalid": gettext_lazy(_UNREADABLE)},
    )


class DayRange(forms.Form):
    """Gaming days, both included. Either end may be left open."""

    date_from = _day(pgettext_lazy("range of days", "From"))
    date_to = _day(pgettext_lazy("range of days", "To"))

    def add_prefix(self, field_name: str) -> str:
        """The query's names are `from` and `to`, but a field cannot be called `from` in Python."""
        return field_name.removeprefix("date_")

    def clean(self) -> None:
        first, last = self.cleaned_data.get("date_from"), self.cleaned_data.get("date_to")
        if first and last and first > last:
            self.add_error("date_to", forms.ValidationError(gettext(_BACKWARDS), code="backwards"))

    def read(self) -> dict[str, Any]:
        """The values, or a refusal that names the first at fault."""
        for field in self.errors:
            raise self.refusal(field)
        return self.cleaned_data

    def refusal(self, field: str) -> Refusal:
        """Why the field is refused. A subclass answers for the fields that it adds."""
        detail = _BACKWARDS if self.has_error(field, "backwards") else _UNREADABLE
        return Refusal(Code.INVALID, detail, field=self.add_prefix(field))
