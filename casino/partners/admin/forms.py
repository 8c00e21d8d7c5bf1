from typing import Any

from django import forms

from accounts.admin.common.actions import ReasonForm
from accounts.admin.common.columns import time_text
from accounts.admin.common.stale import EditForm
from accounts.core.fields import AmountField
from casino.partners import setup
from casino.partners.models import Partner, PartnerToken


class _LinesField(forms.Field):
    widget = forms.Textarea(attrs={"rows": 3, "spellcheck": "false"})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> list[str]:
        return str(value or "").replace(",", " ").split()


class PartnerForm(EditForm):
    name = forms.CharField(
        max_length=setup.MAX_NAME_LENGTH, help_text="The books go by it, so it cannot be changed later."
    )
    origins = _LinesField(
        label="Sites that may frame the game",
        required=False,
        help_text="One on each line, such as https://www.example.com. With none, players come only by redirect.",
    )
    webhook_url = forms.CharField(
        label="Webhook address",
        required=False,
        help_text="With none, the partner reads its events from the feed.",
    )
    daily_cap = AmountField(
        signed=True,
        required=False,
        help_text="The most that it may pay in each gaming day, less what it takes out. Empty is no cap.",
    )
    is_active = forms.BooleanField(
        label="Active",
        required=False,
        help_text="Untick it to stop new players, transfers in and play. The partner can still take its "
        "players' money out, unless you revoke its tokens too.",
    )

    def __init__(self, data: Any, partner: Partner | None) -> None:
        super().__init__(data, initial=setup.stored(partner) if partner else {})
        self.partner = partner
        del self.fields["name" if partner else "is_active"]
        if partner:
            self.opened_on(setup.stored(partner))


def last_use(token: PartnerToken) -> str:
    return time_text(token.last_used_at) if token.last_used_at else "never"


class RevokeForm(ReasonForm):
    token = forms.TypedChoiceField(
        coerce=int, widget=forms.RadioSelect, error_messages={"invalid_choice": "That one has been revoked."}
    )
    field_order = ("token", "reason")

    def __init__(self, data: Any, partner: Partner) -> None:
        super().__init__(data)
        self.fields["token"].choices = [  # type: ignore[attr-defined]
            (token.pk, f"{token}, made {time_text(token.created_at)}, last used {last_use(token)}")
            for token in partner.tokens.order_by("pk")
        ]


class ReplaceSecretForm(ReasonForm):
    overlap = forms.BooleanField(
        label="Sign with the old secret too for 24 hours",
        initial=True,
        required=False,
        help_text="Untick it if the old secret has leaked.",
    )
