"""What a cashier types for a cash movement."""

from typing import Any

from django import forms

from accounts import cashier
from accounts.admin.common.actions import lasting, reason_field
from accounts.core.fields import AmountField
from accounts.models import CashMovement


def _reference() -> forms.CharField:
    return forms.CharField(
        max_length=cashier.MAX_REFERENCE_LENGTH,
        help_text=lasting("Such as a receipt number."),
        widget=forms.TextInput({"autocomplete": "off"}),
    )


class PaymentForm(forms.Form):
    """A page from an earlier release sends no tender, and cannot answer a warning. It is warned afterwards."""

    tender = forms.ChoiceField(choices=CashMovement.Tender, required=False)
    reference = _reference()
    allow_reuse = forms.BooleanField(
        label="This is another payment: use the reference again", required=False, widget=forms.HiddenInput
    )

    def ask_about_reuse(self) -> None:
        self.fields["allow_reuse"].widget = forms.CheckboxInput()

    def clean(self) -> None:
        if self.cleaned_data.get("allow_reuse"):
            self.ask_about_reuse()  # So that the tick stays in view if something else is refused.
        elif not self.data.get("tender"):
            self.cleaned_data["allow_reuse"] = True


class DepositForm(PaymentForm):
    amount = AmountField()
    reason = reason_field(initial=cashier.USUAL_DEPOSIT_REASON)
    field_order = ("amount", "tender", "reason")


class PayOutForm(DepositForm):
    reason = reason_field(initial="Paid out at the desk")


class AdjustmentForm(forms.Form):
    amount = AmountField(signed=True, help_text="With a minus sign, it is taken from the wallet.")
    reason = reason_field()
    reference = _reference()

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.fields["amount"].widget.attrs["inputmode"] = "text"  # A phone's decimal keys have no minus.
