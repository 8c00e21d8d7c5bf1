"""The form above a report's rows. It offers only what the stored report has columns for."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from django import forms

from accounts.core import money
from accounts.core.refusals import Refusal
from casino.reports.finding import Condition, Query
from casino.reports.layout import TEST_PLAYER, Column, Type

_EXACT = ("player", "table", "gaming_day")
_UNSEARCHED = ("currency",)


class RowFilter(forms.Form):
    player = forms.CharField(required=False, max_length=150)
    table = forms.CharField(required=False, max_length=50)
    gaming_day = forms.DateField(required=False, widget=forms.DateInput({"type": "date"}))
    text = forms.CharField(label="Any text", required=False, max_length=200)
    play = forms.ChoiceField(
        required=False, choices=[("", "Real and test"), ("real", "Real only"), ("test", "Test only")]
    )
    figure = forms.ChoiceField(required=False)
    least = forms.CharField(label="At least", required=False, max_length=30)
    most = forms.CharField(label="At most", required=False, max_length=30)

    def __init__(self, data: Mapping[str, Any], columns: Sequence[Column]) -> None:
        super().__init__(data, auto_id="filter_%s", label_suffix="")
        self.columns = {column.name: column for column in columns}
        self.fields["figure"] = forms.ChoiceField(
            required=False, choices=[(column.name, column.heading) for column in columns if column.is_figure]
        )
        for name in set(_EXACT) - set(self.columns):
            del self.fields[name]

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        for name in ("least", "most"):
            typed, values[name] = values.get(name), None
            if typed and not values.get("figure"):
                self.add_error(name, "Choose a figure to compare.")
            elif typed:
                try:
                    values[name] = _number(self.columns[values["figure"]], typed)
                except Refusal as refusal:
                    self.add_error(name, refusal.detail)
                except forms.ValidationError as error:
                    self.add_error(name, error)
        return values

    def query(self) -> Query:
        """A form with an error filters nothing. The order is in the address, as `sort=name` or `sort=-name`."""
        sort = self.data.get("sort", "")
        conditions = self._conditions() if self.is_valid() else []
        return Query(conditions, self.columns.get(sort.removeprefix("-")), sort.startswith("-"))

    def _conditions(self) -> list[Condition]:
        values = self.cleaned_data
        found = [_equals(name, str(values[name]).casefold()) for name in _EXACT if values.get(name)]
        if play := values["play"]:
            found.append(Condition([TEST_PLAYER.name], lambda is_test: is_test == (play == "test")))
        if (least := values["least"]) is not None:
            found.append(Condition([values["figure"]], lambda value: Decimal(value) >= least))
        if (most := values["most"]) is not None:
            found.append(Condition([values["figure"]], lambda value: Decimal(value) <= most))
        if text := values["text"].casefold():
            searched = [
                name
                for name, column in self.columns.items()
                if column.type in (Type.TEXT, Type.ID) and name not in _UNSEARCHED
            ]
            # A record's number must match whole.
            found.append(
                Condition(
                    searched,
                    lambda cell: text in cell.casefold() if isinstance(cell, str) else text == str(cell),
                )
            )
        return found


def _equals(name: str, wanted: str) -> Condition:
    return Condition([name], lambda value: value.casefold() == wanted)


def _number(column: Column, typed: str) -> int | Decimal:
    sign, digits = (-1, typed[1:]) if typed[0] in "-−" else (1, typed)
    if column.type is Type.AMOUNT:
        return sign * money.from_typed(digits)
    number: Decimal = forms.DecimalField(max_digits=20).clean(digits.removesuffix("%"))
    return sign * number
