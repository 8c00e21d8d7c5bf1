"""The buttons on a player's page that start a cash movement."""

from typing import Any

from django.http import HttpRequest

from accounts import cashier
from accounts.admin.cash import desk
from accounts.admin.cash.forms import AdjustmentForm, DepositForm, PayOutForm
from accounts.core import money
from accounts.core.refusals import Refusal
from accounts.core.web import signed_in
from accounts.models import CashMovement, User, Wallet

Kind = CashMovement.Kind


class Deposit(desk.CashAction):
    name = "deposit"
    label = "Deposit"
    form_class = DepositForm
    counts_towards = Kind.DEPOSIT

    def obstacle(self, user: User, record: Wallet) -> Refusal | None:
        return cashier.why_not_at_the_desk(record)

    def describe(self, record: Wallet) -> str:
        return desk.balance(record)

    def perform(self, request: HttpRequest, record: Wallet, values: dict[str, Any]) -> desk.Outcome:
        user = signed_in(request)
        cash = cashier.deposit(user, record.pk, **desk.payment(user, values))
        return desk.outcome(cash, "paid into the wallet of")


class PayOut(desk.CashAction):
    name = "pay_out"
    label = "Pay out"
    form_class = PayOutForm
    counts_towards = Kind.WITHDRAWAL

    def obstacle(self, user: User, record: Wallet) -> Refusal | None:
        return cashier.why_not_at_the_desk(record) or desk.obstacle_to_paying(record)

    def context(self, user: User, record: Any) -> dict[str, Any]:
        """The player may be at the desk to collect one of these, and must not be paid a second time."""
        context = super().context(user, record)
        withdrawals = record.cash_movements.filter(kind=Kind.WITHDRAWAL).order_by("pk")
        waiting = [*withdrawals.filter(cashier.TO_HAND_OVER), *withdrawals.filter(decided_day=None)]
        if waiting:
            listed = ", ".join(f"{cash} ({money.display(cash.amount)})" for cash in waiting)
            context["cautions"].append(
                f"Already in the queue for this player: {listed}. This would be another."
            )
        return context

    def describe(self, record: Wallet) -> str:
        return f"{desk.balance(record)} {desk.press_first(self.label, record)}"

    def perform(self, request: HttpRequest, record: Wallet, values: dict[str, Any]) -> desk.Outcome:
        user = signed_in(request)
        return desk.outcome(cashier.pay_out(user, record.pk, **desk.payment(user, values)), "paid to")


class Adjust(desk.CashAction):
    name = "adjust"
    label = "Adjust"
    form_class = AdjustmentForm

    def describe(self, record: Wallet) -> str:
        return (
            "An adjustment always needs a second person. It enters no drawer, so use Deposit or Pay out "
            f"if money changes hands. {desk.balance(record)}"
        )

    def perform(self, request: HttpRequest, record: Wallet, values: dict[str, Any]) -> desk.Outcome:
        return desk.outcome(cashier.adjust(signed_in(request), record.pk, **values), "adjusted for")
