"""The buttons on a cash movement that finish it."""

from typing import Any

from django import forms
from django.http import HttpRequest

from accounts import cashier
from accounts.admin.cash import desk
from accounts.admin.cash.forms import PaymentForm
from accounts.admin.common.actions import ReasonForm
from accounts.calendar import days
from accounts.cashier import drawers, totals
from accounts.core import money
from accounts.core.refusals import Code, Refusal
from accounts.core.web import signed_in
from accounts.models import CashMovement, Handover, User

_DECIDED_WITHDRAWAL = {
    cashier.Outcome.PAID: "{cash} was already paid by {who} at {when}. Hand over nothing.",
    cashier.Outcome.CANCELLED: "{cash} was already cancelled by {who} at {when}. Hand over nothing.",
    cashier.Outcome.DECLINED: "{cash} was already declined by {who} at {when}. Reason: {reason}. Hand over nothing.",
}

Kind, Status = CashMovement.Kind, CashMovement.Status


def handover_of(cash: CashMovement) -> Handover | None:
    return getattr(cash, "handover", None)


def is_to_hand_over(cash: CashMovement) -> bool:
    handover = handover_of(cash)
    return handover is not None and handover.done_at is None


def _already_decided(cash: CashMovement) -> Refusal | None:
    if cash.decided_at is None:
        return None
    who, when = cash.decided_by, cash.decided_at
    if (handover := handover_of(cash)) and handover.done_at:
        who, when = handover.done_by, handover.done_at
        detail = "{cash} was already handed over by {who} at {when}. Hand over nothing."
    elif cash.kind == Kind.WITHDRAWAL and handover:
        detail = "{cash} was already approved by {who} at {when}. Open it and press Hand over."
    elif cash.kind == Kind.WITHDRAWAL:
        detail = _DECIDED_WITHDRAWAL[cashier.outcome_of(cash)]
    elif cash.status == Status.DECLINED:
        detail = "{cash} was already declined by {who} at {when}. Reason: {reason}."
    else:
        detail = "{cash} was already done by {who} at {when}."
    reason = cash.decision_note.rstrip(".")
    return Refusal(Code.WRONG_STATE, detail, cash=cash, who=who, when=when, reason=reason)


class Pay(desk.CashAction):
    name = "pay"
    label = "Pay"
    form_class = PaymentForm
    counts_towards = Kind.WITHDRAWAL

    def obstacle(self, user: User, record: Any) -> Refusal | None:
        if record.kind != Kind.WITHDRAWAL:
            return Refusal(Code.WRONG_STATE, "Only a withdrawal can be paid.")
        if decided := _already_decided(record):
            return decided
        if record.approval_id:
            detail = "{cash} already waits for a second person. Hand over nothing."
            return Refusal(Code.WRONG_STATE, detail, cash=record)
        return desk.obstacle_to_paying(record.wallet)

    def describe(self, record: CashMovement) -> str:
        held = f"{money.display(record.amount)} is held for {record.wallet}, apart from their balance."
        moment = days.read()
        if record.amount > totals.of(record.wallet, Kind.WITHDRAWAL, moment.day).room(moment.house):
            advice = "It needs a second person: hand over nothing until it is approved."
        else:
            advice = desk.press_first(self.label, record)
        return f"{held} {desk.balance(record.wallet)} {advice}"

    def perform(self, request: HttpRequest, record: CashMovement, values: dict[str, Any]) -> desk.Outcome:
        user = signed_in(request)
        return desk.outcome(cashier.pay(user, record.pk, **desk.payment(user, values)), "paid to")


class HandOver(desk.CashAction):
    name = "hand_over"
    label = "Hand over"
    form_class = forms.Form

    def obstacle(self, user: User, record: CashMovement) -> Refusal | None:
        if is_to_hand_over(record):
            return None
        if record.kind != Kind.WITHDRAWAL and not handover_of(record):
            detail = "Only a withdrawal, or a declined deposit in cash, can be handed over."
            return Refusal(Code.WRONG_STATE, detail)
        detail = "{cash} has not been approved. Hand over nothing."
        return _already_decided(record) or Refusal(Code.WRONG_STATE, detail, cash=record)

    def context(self, user: User, record: Any) -> dict[str, Any]:
        """The books have finished with this money, so a debt that came afterwards cannot stop it."""
        context = super().context(user, record)
        if record.wallet.balance < 0:
            debt = money.display(-record.wallet.balance)
            context["cautions"].append(f"This player owes {debt}. Ask them to repay it with a deposit.")
        if not record.is_test and not self.may_move_notes(record) and drawers.open_of(user.pk):
            context["cautions"].append("This was not recorded as cash, so take nothing from your drawer.")
        return context

    def may_move_notes(self, record: CashMovement) -> bool:
        return cashier.is_notes(record.tender, record.is_test)

    def describe(self, record: CashMovement) -> str:
        amount, press_first = money.display(record.amount), desk.press_first(self.label, record)
        if record.kind == Kind.DEPOSIT:
            return f"{record.decided_by} declined this, so {amount} in cash goes back to {record.wallet}. {press_first}"
        tender = f", tender {record.tender}" if record.tender else ""
        return (
            f"{record.decided_by} approved paying {amount} to {record.wallet}{tender}, "
            f"reference {record.reference}. {desk.balance(record.wallet)} {press_first}"
        )

    def perform(self, request: HttpRequest, record: CashMovement, values: dict[str, Any]) -> desk.Outcome:
        done = "handed back to" if record.kind == Kind.DEPOSIT else "handed over to"
        return desk.outcome(cashier.hand_over(signed_in(request), record.pk), done)


class Decline(desk.CashAction):
    name = "decline"
    label = "Decline"
    form_class = ReasonForm

    def obstacle(self, user: User, record: CashMovement) -> Refusal | None:
        if record.kind == Kind.WITHDRAWAL and is_to_hand_over(record):
            detail = "{cash} was already approved by {who} at {when}, so it can no longer be declined."
            return Refusal(
                Code.WRONG_STATE, detail, cash=record, who=record.decided_by, when=record.decided_at
            )
        return _already_decided(record)

    def describe(self, record: CashMovement) -> str:
        effect = "goes back to" if record.kind == Kind.WITHDRAWAL else "will not be posted for"
        return f"{money.display(record.amount)} {effect} {record.wallet}."

    def perform(self, request: HttpRequest, record: CashMovement, values: dict[str, Any]) -> desk.Outcome:
        cash = cashier.decline(signed_in(request), record.pk, **values)
        outcome = desk.outcome(cash, "declined for")
        if is_to_hand_over(cash):
            outcome["warnings"].append(
                "The cash is still recorded at the desk. Press Hand over to give it back."
            )
        return outcome
