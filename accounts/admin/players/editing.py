"""The buttons that change a player's record."""

import json
import re
from typing import Any

from django import forms
from django.http import HttpRequest
from django.utils.crypto import salted_hmac
from django.utils.html import escape

from accounts.admin.common.actions import EditAction, FormAction
from accounts.admin.common.stale import EditForm, Values
from accounts.admin.players import finding, panels
from accounts.core.refusals import Refusal
from accounts.core.web import signed_in
from accounts.identity import records
from accounts.models import PlayerRecord, Tier, User, Wallet

_BLANK = [("", "–")]


class _OnRecord(FormAction):
    permission = records.CHANGE

    def obstacle(self, user: User, record: Wallet) -> Refusal | None:
        return records.why_erased(record.player)

    def lock(self, record: Wallet) -> Wallet:
        return records.lock(record.pk).wallet

    def fingerprint(self, values: dict[str, Any]) -> object:
        """Keyed, because it outlasts an erasure, and a plain hash would confirm a guess at what was typed."""
        typed = json.dumps(values, sort_keys=True, default=str)
        return salted_hmac("accounts.records", typed, algorithm="sha256").hexdigest()


def _day(label: str, help_text: str = "") -> forms.DateField:
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")
    return forms.DateField(
        label=label, required=False, input_formats=["%Y-%m-%d"], widget=widget, help_text=help_text
    )


def _line(most: int, help_text: str = "") -> forms.CharField:
    """The browser must not offer one player's details on another's form."""
    widget = forms.TextInput({"autocomplete": "off"})
    return forms.CharField(max_length=most, required=False, widget=widget, help_text=help_text)


class DetailsForm(EditForm):
    legal_name = _line(150, "As the document has it.")
    member_number = _line(40)
    date_of_birth = _day("Birth date")
    nationality = forms.ChoiceField(choices=lambda: [*_BLANK, *records.countries().items()], required=False)
    document_kind = forms.ChoiceField(choices=[*_BLANK, *PlayerRecord.Document.choices], required=False)
    document_number = _line(40)
    document_expiry = _day("Document expires", "Leave it empty if the document never does.")


class EditDetails(_OnRecord, EditAction):
    name = "details"
    label = "Edit details"
    form_class = DetailsForm

    def describe(self, record: Wallet) -> str:
        words = "The audit log records which fields you change, but not their values."
        if records.of(record.player).verification == PlayerRecord.Verification.VERIFIED:
            words += " Changing anything but the member number means that the player must be verified again."
        return words

    def stored(self, record: Wallet) -> dict[str, Any]:
        return records.details(record.player)

    def perform(self, request: HttpRequest, record: Wallet, values: dict[str, Any]) -> str:
        changed = records.change_details(signed_in(request), record.pk, values)
        return f"The details of {record} are saved." if changed else "Nothing was changed."


class VerificationForm(EditForm):
    verification = forms.ChoiceField(choices=PlayerRecord.Verification.choices)


class SetVerification(_OnRecord, EditAction):
    name = "verification"
    label = "Set verification"
    form_class = VerificationForm

    def describe(self, record: Wallet) -> str:
        return "Check these against the document before you choose Verified. It lapses when the document expires."

    def context(self, user: User, record: Wallet) -> dict[str, Any]:
        refusal = records.why_not_verifiable(record.player)
        facts = panels.shown(panels.identity(user, record.player))
        return {"cautions": [refusal.detail] if refusal else [], "form_facts": facts}

    def stored(self, record: Wallet) -> dict[str, Any]:
        """The details too, so that nobody vouches for ones that they have not seen."""
        return {
            "verification": records.of(record.player).verification,
            "the details": records.details(record.player),
        }

    def wanted(self, stored: Values, values: Values) -> Values:
        return {**stored, "verification": values["verification"]}

    def perform(self, request: HttpRequest, record: Wallet, values: dict[str, Any]) -> str:
        records.set_verification(signed_in(request), record.pk, values["verification"])
        return f"The verification of {record} is saved."


class TierForm(EditForm):
    tier = forms.ModelChoiceField(Tier.objects.all(), required=False, empty_label="No tier")


class SetTier(_OnRecord, EditAction):
    name = "tier"
    label = "Set tier"
    permission = records.SET_TIER
    form_class = TierForm

    def describe(self, record: Wallet) -> str:
        return (
            "A tier can have its own maximums, and tables reserved for it. Add tiers under Tiers in the menu."
        )

    def stored(self, record: Wallet) -> dict[str, Any]:
        return {"tier": records.of(record.player).tier}

    def perform(self, request: HttpRequest, record: Wallet, values: dict[str, Any]) -> str:
        records.set_tier(signed_in(request), record.pk, values["tier"])
        return f"{record} is now in {values['tier'] or 'no tier'}."


class TagsForm(EditForm):
    tags = forms.CharField(required=False, max_length=1000)

    def __init__(self, data: Any, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        if in_use := finding.tags_in_use():
            self.fields["tags"].help_text = escape(f"In use: {', '.join(in_use[:50])}")


class SetTags(_OnRecord, EditAction):
    name = "tags"
    label = "Edit tags"
    form_class = TagsForm

    def describe(self, record: Wallet) -> str:
        return "Separate tags with commas. Managers and compliance see them, and can filter the list of players by one."

    def stored(self, record: Wallet) -> dict[str, Any]:
        return {"tags": ", ".join(records.of(record.player).tags)}

    def perform(self, request: HttpRequest, record: Wallet, values: dict[str, Any]) -> str:
        records.set_tags(signed_in(request), record.pk, re.split("[,，、]", values["tags"]))
        return f"The tags of {record} are saved."


class NoteForm(forms.Form):
    text = forms.CharField(
        label="Note", max_length=records.MAX_NOTE_LENGTH, widget=forms.Textarea({"rows": 5})
    )


class AddNote(_OnRecord):
    name = "note"
    label = "Add note"
    permission = records.ADD_NOTE
    form_class = NoteForm

    def describe(self, record: Wallet) -> str:
        return "Managers and compliance read notes, and nobody can edit one. Write about an alert in its own case."

    def perform(self, request: HttpRequest, record: Wallet, values: dict[str, Any]) -> str:
        records.add_note(signed_in(request), record.pk, values["text"])
        return f"The note on {record} is saved."
