"""Limits and breaks on a player's page."""

from typing import Any

from django import forms
from django.http import HttpRequest

from accounts import ledger
from accounts.admin.common.actions import EditAction, FormAction, reason_field
from accounts.admin.common.base import Section
from accounts.admin.common.columns import time_text
from accounts.admin.common.stale import EditForm
from accounts.core.fields import WholeNumberField, limit_field
from accounts.core.web import signed_in
from accounts.models import Wallet
from accounts.models.protection import SCOPES
from accounts.protection import breaks, limits
from accounts.protection.usage import LimitUsage

_HEADINGS = ["limit", "in force", "player's own", "imposed", "used", "left", "resets", "asked to loosen"]


def limits_section(wallet: Wallet) -> Section:
    rows = [_row(each) for each in limits.usage_of(wallet.pk) if each.limit.in_force is not None]
    return Section("Limits", _HEADINGS, rows, has_more=False, url="")


def _row(usage: LimitUsage) -> list[str]:
    limit, asked = usage.limit, usage.loosening
    values = limit.in_force, limit.own, limit.imposed, usage.spent, usage.left
    return [
        str(limit).capitalize(),
        *("–" if value is None else limits.show(limit.scope, value) for value in values),
        time_text(usage.resets_at),
        f"To {limits.show(limit.scope, asked.to)}, from {time_text(asked.confirm_from)}" if asked else "–",
    ]


class ImposedLimitsForm(EditForm):
    def __init__(self, data: Any, initial: dict[str, int | None]) -> None:
        super().__init__(data, initial=initial)
        for name, scope in SCOPES.items():
            self.fields[name] = limit_field(scope, required=False)
        self.fields["reason"] = reason_field()

    def clean(self) -> dict[str, Any]:
        """Each limit stands alone, so only those that were edited are sent on."""
        edited = {name: value for name, value in self.cleaned_data.items() if not self.showed(name, value)}
        if not self.errors and edited.keys() == {"reason"}:
            raise forms.ValidationError("No limit was changed.")
        return edited


class ImposeLimits(EditAction):
    name = "limits"
    label = "Impose limits"
    permission = limits.PERMISSION
    form_class = ImposedLimitsForm

    def describe(self, record: Wallet) -> str:
        return (
            "These apply at once, beside the player's own, and the stricter wins. Empty a box to lift a limit. "
            "The player sees the limits, but not the reason."
        )

    def lock(self, record: Wallet) -> Wallet:
        return ledger.lock(record.pk)

    def stored(self, record: Wallet) -> dict[str, Any]:
        return dict.fromkeys(SCOPES) | dict(record.limits.values_list("name", "imposed"))

    def perform(self, request: HttpRequest, record: Wallet, values: dict[str, Any]) -> str:
        wanted = {name: value for name, value in values.items() if name in SCOPES}
        limits.impose(signed_in(request), record.pk, wanted, values["reason"])
        return f"The limits imposed on {record} are saved."


class BreakForm(forms.Form):
    days = WholeNumberField(help_text="1 to 42 for a time-out, 183 or more for a self-exclusion.")
    reason = reason_field("How and when the player asked.")
    understood = forms.BooleanField(label="I have checked the player and the length. This cannot be undone.")


class StartBreak(FormAction):
    name = "break"
    label = "Start a break"
    permission = breaks.PERMISSION
    form_class = BreakForm

    def describe(self, record: Wallet) -> str:
        words = (
            "For a player who asks for one. It stops bets and deposits at once, and nobody can shorten it."
        )
        return f"{words} Now on: {current}." if (current := breaks.current(record)) else words

    def perform(self, request: HttpRequest, record: Wallet, values: dict[str, Any]) -> str:
        wallet = breaks.start_for(signed_in(request), record.pk, values["days"], values["reason"])
        return f"{record}: {breaks.describe(wallet)}."
