"""The button that ends a shoe early."""

from typing import Any

from django import forms
from django.http import HttpRequest

from accounts import audit
from accounts.admin.common.actions import FormAction
from accounts.core.refusals import Code, Refusal
from accounts.core.web import signed_in
from accounts.models import User
from baccarat.models import Shoe
from baccarat.rounds import lifecycle
from baccarat.tables import shoe_change


class EndShoeForm(forms.Form):
    reason = forms.CharField(max_length=audit.MAX_REASON_LENGTH, help_text="Kept with the shoe and audited.")


class EndShoe(FormAction):
    name = "end"
    label = "End shoe"
    permission = "baccarat.end_shoe"
    form_class = EndShoeForm

    def lock(self, record: Shoe) -> Shoe:
        lifecycle.lock(record.table_id)
        return Shoe.objects.get(pk=record.pk)

    def obstacle(self, user: User, record: Shoe) -> Refusal | None:
        if record.ended_at:
            return Refusal(Code.WRONG_STATE, "{shoe} has already ended.", shoe=record)
        if record.end_reason:
            detail = "{shoe} already ends after the round in play: {reason}"
            return Refusal(Code.WRONG_STATE, detail, shoe=record, reason=record.end_reason)
        return None

    def describe(self, record: Shoe) -> str:
        then = "The dealer then starts a new shoe." if record.is_physical else "Its seed is then published."
        return f"This shoe is at {record.table}. A round with bets or cards finishes first. {then}"

    def perform(self, request: HttpRequest, record: Shoe, values: dict[str, Any]) -> str:
        shoe_change.end_shoe(signed_in(request), record, values["reason"])
        record.refresh_from_db()
        return f"{record} has ended." if record.ended_at else f"{record} ends after the round in play."
