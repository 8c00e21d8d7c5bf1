"""The forms that open, close and supervise a drawer."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest

from accounts import cashier
from accounts.admin.common.actions import FormAction, ReasonForm, reason_field
from accounts.cashier import drawers
from accounts.core import money
from accounts.core.fields import AmountField
from accounts.core.refusals import Refusal
from accounts.core.web import signed_in
from accounts.models import CashMovement, Drawer, User


def over_or_short(difference: int) -> str:
    if not difference:
        return "Balanced"
    return f"{money.display(abs(difference))} {'over' if difference > 0 else 'short'}"


class OpeningForm(forms.Form):
    opening_float = AmountField(
        label="Float", signed=True, help_text="The cash in the drawer now. It may be 0."
    )


class CountForm(forms.Form):
    counted = AmountField(
        label="Cash counted", signed=True, help_text="All that is in the drawer, with the float."
    )
    note = reason_field("Optional.", required=False)
    last_entry = forms.IntegerField(required=False, widget=forms.HiddenInput)


class TransferForm(ReasonForm):
    amount = AmountField()
    field_order = ("amount",)


class Close(FormAction):
    name = "close"
    label = "Count and close"
    permission = drawers.MAY_COUNT
    form_class = CountForm
    template = "admin/cash/form.html"

    def obstacle(self, user: User, record: Drawer) -> Refusal | None:
        return drawers.already_closed(record)

    def get_form(self, record: Drawer, data: Any) -> forms.Form:
        return CountForm(data, initial={"last_entry": drawers.last_entry_of(record)})

    def refused(self, form: Any, refusal: Refusal) -> None:
        """A count that cash has overtaken starts again, from an empty box."""
        if drawers.OVERTAKEN in refusal.facts:
            form.data = form.data.dict() | {"counted": "", "last_entry": refusal.facts[drawers.OVERTAKEN]}

    def fingerprint(self, values: dict[str, Any]) -> object:
        return values["counted"], values["note"]

    def context(self, user: User, record: Drawer) -> dict[str, Any]:
        """These are named without their amounts, to keep the count blind."""
        taken = CashMovement.objects.filter(drawer_entries__drawer=record).order_by("pk")
        unposted = [*taken.filter(decided_day=None), *taken.filter(cashier.TO_HAND_OVER)]
        names = ", ".join(map(str, unposted))
        caution = f"Include the cash taken for {names}, which is neither approved nor handed back yet."
        return {"cautions": [caution] if unposted else []}

    def describe(self, record: Drawer) -> str:
        return f"Count the drawer of {record.cashier}. The count is final, and the next page shows any difference."

    def perform(self, request: HttpRequest, record: Drawer, values: dict[str, Any]) -> dict[str, Any]:
        count = drawers.close(signed_in(request), record.pk, **values)
        counted, expected = money.display(count.counted), money.display(count.expected)
        said = (
            f"{record} is closed: {counted} counted, {expected} expected. {over_or_short(count.difference)}."
        )
        return {"said": said, "is_balanced": not count.difference}

    def announce(self, request: HttpRequest, outcome: dict[str, Any]) -> None:
        tell = messages.success if outcome["is_balanced"] else messages.warning
        tell(request, outcome["said"])


class _Transfer(FormAction):
    permission = drawers.MAY_SUPERVISE
    form_class = TransferForm

    def obstacle(self, user: User, record: Drawer) -> Refusal | None:
        return drawers.obstacle_to_transfer(user, record)


class Fill(_Transfer):
    name = "fill"
    label = "Fill from the vault"

    def describe(self, record: Drawer) -> str:
        return f"Record cash that you are adding to the drawer of {record.cashier}."

    def perform(self, request: HttpRequest, record: Drawer, values: dict[str, Any]) -> str:
        entry = drawers.fill(signed_in(request), record.pk, **values)
        return f"{money.display(entry.amount)} was added to the drawer of {record.cashier}."


class ReturnToVault(_Transfer):
    name = "return"
    label = "Return to the vault"

    def describe(self, record: Drawer) -> str:
        return f"Record cash that you are taking from the drawer of {record.cashier}."

    def perform(self, request: HttpRequest, record: Drawer, values: dict[str, Any]) -> str:
        entry = drawers.return_to_vault(signed_in(request), record.pk, **values)
        return f"{money.display(-entry.amount)} was taken from the drawer of {record.cashier}."


class SignOff(FormAction):
    name = "sign_off"
    label = "Sign off"
    permission = drawers.MAY_SUPERVISE
    form_class = ReasonForm

    def obstacle(self, user: User, record: Drawer) -> Refusal | None:
        return drawers.obstacle_to_sign_off(user, record)

    def describe(self, record: Drawer) -> str:
        difference = over_or_short(record.count.difference)
        return f"The drawer of {record.cashier} was {difference}. Say what you found. The difference stays on record."

    def perform(self, request: HttpRequest, record: Drawer, values: dict[str, Any]) -> str:
        drawers.sign_off(signed_in(request), record.pk, **values)
        return f"{record} is signed off."
