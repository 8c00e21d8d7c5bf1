"""The steps of an import: choosing a file, saying what its columns hold, and asking for it."""

from typing import Any

from django import forms
from django.http import HttpRequest
from django.utils.html import escape

from accounts import imports
from accounts.admin.common.actions import FormAction, ReasonForm
from accounts.core import money
from accounts.core.refusals import Refusal
from accounts.core.web import signed_in
from accounts.imports import drafts
from accounts.imports.reading import amounts, dates, encodings, grids, headings
from accounts.imports.reading.results import Choices, Reading
from accounts.models import ImportUpload, PlayerImport, User

_TOO_LARGE = f"A file may have at most {grids.MAX_MEGABYTES} MB. Split it."
_UNTOLD = "The file's own values do not settle this."
_HINTS = {"sheet": "", "encoding": "Choose one if the values below look wrong."}


class UploadForm(forms.Form):
    file = forms.FileField(
        help_text=f"CSV or XLSX, with up to {grids.MAX_PLAYERS:,} players and {grids.MAX_MEGABYTES} MB.",
        widget=forms.FileInput(
            {
                "accept": ".csv,.tsv,.txt,.xlsx",
                "data-max-bytes": grids.MAX_MEGABYTES * 2**20,
                "data-too-large": _TOO_LARGE,
            }
        ),
    )

    def clean_file(self) -> Any:
        if self.cleaned_data["file"].size > grids.MAX_MEGABYTES * 2**20:
            raise forms.ValidationError(_TOO_LARGE)
        return self.cleaned_data["file"]


class ColumnsForm(forms.Form):
    """A field for each of the file's columns, and one for each thing that it may leave open."""

    def __init__(self, data: Any, reading: Reading, chosen: Choices) -> None:
        super().__init__(data)
        self.chosen = chosen
        # Named by heading, so that a form opened on another sheet cannot set the wrong column.
        self.headings = {
            f"column-{headings.key(each.heading).encode().hex()}": each for each in reading.columns
        }
        if len(reading.sheets) > 1:
            self._add("sheet", "Sheet", {name: name for name in reading.sheets}, chosen.sheet)
        for field in headings.DATES:
            if field in reading.questions or field in chosen.date_orders:
                orders = {order: words.capitalize() for order, words in dates.ORDERS.items()}
                self._add(
                    field, f"{headings.FIELDS[field]}: order", orders, chosen.date_orders.get(field, "")
                )
        if "decimal_mark" in reading.questions or chosen.decimal_mark:
            marks = {mark: f"A {name}: 1200{mark}50" for mark, name in amounts.MARKS.items()}
            self._add("decimal_mark", "Decimals follow", marks, chosen.decimal_mark)
        if "encoding" in reading.questions or chosen.encoding:
            self._add("encoding", "Encoding", encodings.NAMES, chosen.encoding)
        for name, column in self.headings.items():
            self.fields[name] = forms.ChoiceField(
                label=column.heading,
                choices=[("", "Leave out"), *headings.FIELDS.items()],
                initial=column.field,
                required=False,
                help_text=escape(" · ".join(column.examples) or "Empty"),
            )

    def _add(self, name: str, label: str, options: dict[str, str], initial: str) -> None:
        choices, hint = [("", "Not chosen"), *options.items()], _HINTS.get(name, _UNTOLD)
        self.fields[name] = forms.ChoiceField(
            label=label, choices=choices, initial=initial, required=False, help_text=hint
        )

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        sheet, encoding = values.get("sheet", ""), values.get("encoding", "")
        # Another sheet or encoding has other headings.
        is_same = (sheet, encoding) == (self.chosen.sheet, self.chosen.encoding)
        columns = {
            column.heading: values.get(name, "")
            for name, column in self.headings.items()
            if name in self.data and (is_same or values.get(name))
        }
        orders = {field: values[field] for field in headings.DATES if values.get(field)}
        return {"choices": Choices(columns, orders, values.get("decimal_mark", ""), sheet, encoding)}


class AskForm(ReasonForm):
    invite = forms.BooleanField(
        label="Invite the players by mail",
        required=False,
        help_text="Each gets a link to choose a password. Nothing is sent to an excluded player.",
    )
    seen = forms.CharField(widget=forms.HiddenInput, required=False)


def upload_of(record: PlayerImport) -> ImportUpload | None:
    """Without the file itself. None once the import has ended."""
    return ImportUpload.objects.defer("content").filter(pk=record.pk).first()


class _OnDraft(FormAction):
    permission = imports.PERMISSION

    def obstacle(self, user: User, record: PlayerImport) -> Refusal | None:
        return None if record.status == PlayerImport.Status.DRAFT else drafts.not_a_draft()


class ChooseColumns(_OnDraft):
    name = "columns"
    label = "Match columns"
    form_class = ColumnsForm

    def get_form(self, record: PlayerImport, data: Any) -> ColumnsForm:
        if stored := upload_of(record):
            return ColumnsForm(data, Reading.from_json(stored.reading), Choices(**stored.choices))
        return ColumnsForm(data, Reading(), Choices())

    def context(self, user: User, record: PlayerImport) -> dict[str, Any]:
        stored = upload_of(record)
        return {"cautions": Reading.from_json(stored.reading).cautions if stored else []}

    def describe(self, record: PlayerImport) -> str:
        return "Say what each of the file's columns holds. Its first values are shown under it."

    def perform(self, request: HttpRequest, record: PlayerImport, values: dict[str, Any]) -> str:
        imports.choose(signed_in(request), record.pk, values["choices"])
        return "The file was read again."


class Ask(_OnDraft):
    name = "ask"
    label = "Ask for approval"
    form_class = AskForm

    def get_form(self, record: PlayerImport, data: Any) -> AskForm:
        seen = ImportUpload.objects.filter(pk=record.pk).values_list("fingerprint", flat=True).first()
        return AskForm(data, initial={"seen": seen})

    def describe(self, record: PlayerImport) -> str:
        return (
            f"Players: {record.player_count:,}. Opening balances: {money.display(record.total)}. "
            "Nothing changes until a second person approves."
        )

    def perform(self, request: HttpRequest, record: PlayerImport, values: dict[str, Any]) -> str:
        approval = imports.ask(
            signed_in(request), record.pk, values["reason"], invite=values["invite"], seen=values["seen"]
        )
        if approval.subject_id != record.pk:
            return f"These players were already asked for, in {approval}."
        return f"{approval}. It now waits for a second person."


class Discard(_OnDraft):
    name = "discard"
    label = "Discard"
    form_class = forms.Form

    def describe(self, record: PlayerImport) -> str:
        return "The uploaded file is deleted, and nobody is imported."

    def perform(self, request: HttpRequest, record: PlayerImport, values: dict[str, Any]) -> str:
        imports.discard(signed_in(request), record.pk)
        return f"{record} was discarded."
