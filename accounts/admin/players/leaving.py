"""The buttons for a player who leaves: close the account, export their data, and erase it."""

from typing import Any

from django import forms
from django.http import HttpRequest, StreamingHttpResponse

from accounts.admin.common.actions import FormAction, ReasonForm
from accounts.core.refusals import Code, Refusal
from accounts.core.web import signed_in
from accounts.identity import closing, erasure, export
from accounts.models import User, Wallet
from accounts.models.people import name_key
from accounts.protection import breaks


def _cautions(wallet: Wallet) -> dict[str, Any]:
    return {"cautions": [refusal.detail] if (refusal := closing.why_unsettled(wallet)) else []}


class Close(FormAction):
    name = "close"
    label = "Close account"
    permission = closing.PERMISSION
    form_class = ReasonForm

    def obstacle(self, user: User, record: Wallet) -> Refusal | None:
        return closing.why_not_close(record.player)

    def context(self, user: User, record: Wallet) -> dict[str, Any]:
        return _cautions(record)

    def describe(self, record: Wallet) -> str:
        return (
            "The player is signed out and cannot sign in. Nothing is erased, and the account can be reopened."
        )

    def perform(self, request: HttpRequest, record: Wallet, values: dict[str, Any]) -> str:
        closing.close(signed_in(request), record.pk, values["reason"])
        return f"The account of {record} is closed."


class Reopen(FormAction):
    name = "reopen"
    label = "Reopen account"
    permission = closing.PERMISSION
    form_class = ReasonForm

    def obstacle(self, user: User, record: Wallet) -> Refusal | None:
        return closing.why_not_reopen(record.player)

    def describe(self, record: Wallet) -> str:
        return "The player can sign in again. Their limits, and any break or block, still apply."

    def perform(self, request: HttpRequest, record: Wallet, values: dict[str, Any]) -> str:
        closing.reopen(signed_in(request), record.pk, values["reason"])
        return f"The account of {record} is open again."


class EraseForm(ReasonForm):
    username = forms.CharField(
        label="Type the player's username", widget=forms.TextInput({"autocomplete": "off"})
    )


class Erase(FormAction):
    name = "erase"
    label = "Erase personal details"
    permission = erasure.PERMISSION
    form_class = EraseForm

    def obstacle(self, user: User, record: Wallet) -> Refusal | None:
        return erasure.why_not(record.player)

    def context(self, user: User, record: Wallet) -> dict[str, Any]:
        lasting = "This cannot be undone. First check how long you are required to keep a player's records."
        return {"cautions": [*_cautions(record)["cautions"], lasting]}

    def describe(self, record: Wallet) -> str:
        words = (
            "Removes the name, birth date, nationality, document, member number, email address, password, tier, "
            "tags, notes and sign-ins. The username, the books and the audit log stay, with every reason and "
            "payment reference that staff typed."
        )
        if current := breaks.current(record):
            words += f" {current}, so keyed hashes of the mailbox and document stay too."
        return words

    def perform(self, request: HttpRequest, record: Wallet, values: dict[str, Any]) -> str:
        if name_key(values["username"]) != record.player.username_key:
            raise Refusal(Code.INVALID, "That is not this player's username.", field="username")
        erasure.erase(signed_in(request), record.pk, values["reason"])
        return f"The personal details of {record} are erased."


class ExportForm(forms.Form):
    with_remarks = forms.BooleanField(
        required=False, label="Include staff's notes, tags and reason for a block"
    )


class Export(FormAction):
    name = "export"
    label = "Export data"
    permission = export.PERMISSION
    form_class = ExportForm

    def describe(self, record: Wallet) -> str:
        return (
            "Downloads one JSON file with this player's details, sign-ins, limits, cash, statement and bets. "
            "Alerts are never in it. The audit log records the download."
        )

    def view(self, request: HttpRequest, object_id: str, model_admin: Any) -> Any:
        """A download changes nothing, so it needs no key and may be repeated."""
        form = ExportForm(request.POST)
        if request.method != "POST" or not request.user.has_perm(self.permission) or not form.is_valid():
            return super().view(request, object_id, model_admin)
        wallet = model_admin.get_record(request, object_id)
        return StreamingHttpResponse(
            export.of(signed_in(request), wallet.pk, **form.cleaned_data),
            content_type="application/json; charset=utf-8",
            headers={"Content-Disposition": f'attachment; filename="player-{wallet.pk}.json"'},
        )

    def perform(self, request: HttpRequest, record: Wallet, values: dict[str, Any]) -> str:
        raise NotImplementedError("`view` answers with the file.")
