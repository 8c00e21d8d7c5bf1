from typing import Any, cast

from django import forms

from accounts.core.refusals import Refusal
from accounts.models import User
from baccarat.models import Table
from casino.reports import access
from casino.reports.kinds import KINDS
from casino.reports.models import Preference, Report


def day_field(label: str, **options: Any) -> forms.DateField:
    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")
    return forms.DateField(label=label, widget=widget, input_formats=["%Y-%m-%d"], **options)


def _tables() -> list[tuple[str, str]]:
    return [("", "All tables"), *Table.objects.values_list("slug", "name")]


def preferred_style(user: User) -> str:
    chosen = Preference.objects.filter(user=user).first()
    return chosen.csv_style if chosen else Report.CsvStyle.COMMA


class ReportForm(forms.Form):
    """Only parses the input. `actions.request` validates it."""

    kind = forms.ChoiceField(label="Report")
    group_by = forms.ChoiceField(required=False)
    period = forms.ChoiceField(
        choices=[
            ("", "From one day to another"),
            ("day", "One day"),
            ("month", "Month to date"),
            ("year", "Year to date"),
        ],
        required=False,
    )
    first_day = day_field("First gaming day", required=False)
    last_day = day_field("Last gaming day")
    table = forms.ChoiceField(choices=_tables, required=False)
    player = forms.CharField(
        required=False,
        max_length=150,
        help_text="A username. Leave it empty for all players.",
    )
    format = forms.ChoiceField(choices=Report.Format.choices)
    csv_style = forms.ChoiceField(
        label="CSV style",
        choices=Report.CsvStyle.choices,
        required=False,
        help_text="Choose semicolons if Excel puts the whole file in one column. Your choice is remembered.",
    )

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user
        kinds = [KINDS[name] for name in access.kinds(user, access.MAKE)]
        groupings = dict.fromkeys(grouping for kind in kinds for grouping in kind.groupings)
        formats = {format for kind in kinds for format in kind.formats}
        self._offer("kind", [(kind.name, kind.title) for kind in kinds])
        self._offer("group_by", [(grouping, grouping.capitalize()) for grouping in groupings])
        self._offer("format", [choice for choice in Report.Format.choices if choice[0] in formats])
        self.initial.setdefault("csv_style", preferred_style(user))
        self.offers = {
            kind.name: {
                "group_by": bool(kind.groupings),
                "table": kind.by_table,
                "player": kind.by_player,
                "formats": list(kind.formats),
            }
            for kind in kinds
        }
        """For the script that hides what the chosen kind does not take."""

    def _offer(self, name: str, choices: Any) -> None:
        cast(forms.ChoiceField, self.fields[name]).choices = choices

    def remember(self) -> None:
        if self.cleaned_data["format"] == Report.Format.CSV and (style := self.cleaned_data["csv_style"]):
            Preference.objects.update_or_create(user=self.user, defaults={"csv_style": style})

    def clean(self) -> dict[str, Any]:
        """A named period ends on the last day, and sets the first."""
        values = self.cleaned_data
        if values.get("kind") and not KINDS[values["kind"]].groupings:
            values["group_by"] = ""  # The list has no empty choice, so a browser may send one anyway.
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
