"""The buttons on a case's page."""

from typing import Any

from django import forms
from django.http import HttpRequest

from accounts import audit
from accounts.admin.common.actions import EditAction, FormAction
from accounts.admin.common.stale import EditForm, Values
from accounts.core.refusals import Refusal
from accounts.core.web import signed_in
from accounts.models import User
from casino.risk.cases import actions
from casino.risk.models import Alert


def _readers(alert: Alert) -> str:
    return (
        "Managers can read this too."
        if alert.is_about_play
        else "Only compliance and administrators can read this."
    )


class _OnOpenCase(EditAction):
    permission = actions.WORK

    def obstacle(self, user: User, record: Alert) -> Refusal | None:
        return actions.why_not_work(user, record)

    def lock(self, record: Alert) -> Alert:
        return actions.lock(record.pk)


class OwnerForm(EditForm):
    owner = forms.ModelChoiceField(User.objects.none(), required=False, empty_label="Nobody")

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["owner"].queryset = actions.possible_owners()  # type: ignore[attr-defined]


class Assign(_OnOpenCase):
    name = "assign"
    label = "Set owner"
    form_class = OwnerForm

    def describe(self, record: Alert) -> str:
        return f"{record.owner or 'Nobody'} owns this case now."

    def stored(self, record: Alert) -> dict[str, Any]:
        return {"owner": record.owner}

    def perform(self, request: HttpRequest, record: Alert, values: dict[str, Any]) -> str:
        actions.assign(signed_in(request), record.pk, values["owner"])
        return f"{values['owner'] or 'Nobody'} owns this case."

    def fingerprint(self, values: dict[str, Any]) -> object:
        return str(values["owner"])


class Take(_OnOpenCase):
    """Posted straight from the case's page, which offers it only while nobody owns the case."""

    name = "take"
    label = "Take this case"
    form_class = EditForm

    def describe(self, record: Alert) -> str:
        return f"{record.owner or 'Nobody'} owns this case now."

    def stored(self, record: Alert) -> dict[str, Any]:
        return {"its owner": record.owner_id}

    def wanted(self, stored: Values, values: Values) -> Values:
        return {"its owner": "whoever sent this"}

    def perform(self, request: HttpRequest, record: Alert, values: dict[str, Any]) -> str:
        actions.assign(signed_in(request), record.pk, signed_in(request))
        return "You own this case."


class NoteForm(forms.Form):
    text = forms.CharField(
        label="Note", max_length=actions.MAX_NOTE_LENGTH, widget=forms.Textarea({"rows": 3})
    )


class AddNote(FormAction):
    name = "note"
    label = "Add note"
    permission = actions.WRITE_NOTES
    form_class = NoteForm

    def describe(self, record: Alert) -> str:
        return f"A note cannot be changed afterwards. {_readers(record)}"

    def perform(self, request: HttpRequest, record: Alert, values: dict[str, Any]) -> str:
        actions.add_note(signed_in(request), record.pk, values["text"])
        return "Your note is added."


class DecisionForm(EditForm):
    decision = forms.ChoiceField(choices=[("", "Choose…"), *Alert.Decision.choices])
    reason = forms.CharField(
        max_length=audit.MAX_REASON_LENGTH,
        help_text="The audit log keeps this for ever, so put personal details in a note instead.",
    )


class Decide(_OnOpenCase):
    name = "decide"
    label = "Decide"
    form_class = DecisionForm

    def describe(self, record: Alert) -> str:
        return (
            f"{record.summary}. A decision closes the case for good, and changes nothing in any account. "
            f"{_readers(record)}"
        )

    def context(self, user: User, record: Alert) -> dict[str, Any]:
        return {"cautions": [f"{record.owner} owns this case."] if record.owner not in (None, user) else []}

    def stored(self, record: Alert) -> dict[str, Any]:
        """Nobody should decide on evidence that they have not seen."""
        return {"its evidence": record.evidence.count()}

    def wanted(self, stored: Values, values: Values) -> Values:
        return dict.fromkeys(stored)

    def perform(self, request: HttpRequest, record: Alert, values: dict[str, Any]) -> str:
        actions.decide(signed_in(request), record.pk, values["decision"], values["reason"])
        return f"{record} is decided."
