"""What every form at the cash desk shows before money moves, and says afterwards."""

from collections.abc import Iterator
from typing import Any, ClassVar

from django.contrib import messages
from django.http import HttpRequest
from django.utils.html import format_html

from accounts import cashier
from accounts.admin.cash.forms import PaymentForm
from accounts.admin.common.actions import FormAction
from accounts.admin.common.columns import admin_url
from accounts.admin.reviews import cautions, reuse_warning
from accounts.calendar import days
from accounts.cashier import drawers, references, totals
from accounts.controls import admission
from accounts.core import money
from accounts.core.refusals import Code, Refusal
from accounts.models import CashMovement, User, Wallet

Kind, Status = CashMovement.Kind, CashMovement.Status

Outcome = dict[str, Any]
"""What a form's key stores: the sentence, any warnings, and the movement whose receipt to offer."""


class CashAction(FormAction):
    permission = cashier.PERMISSION
    template = "admin/cash/form.html"
    counts_towards: ClassVar[str] = ""
    """The kind of movement whose total for the day the form shows."""

    def context(self, user: User, record: Wallet | CashMovement) -> dict[str, Any]:
        wallet = record if isinstance(record, Wallet) else record.wallet
        found = cautions(wallet)
        if self.may_move_notes(record):
            found += drawer_cautions(user)
        figures = list(_day_figures(wallet, self.counts_towards)) if self.counts_towards else []
        return {"cautions": found, "figures": figures}

    def may_move_notes(self, record: Any) -> bool:
        return bool(self.counts_towards) and not record.is_test

    def fingerprint(self, values: dict[str, Any]) -> object:
        """A repeat is the same request whether or not it answers a warning."""
        return {name: value for name, value in values.items() if value and name != "allow_reuse"}

    def refused(self, form: Any, refusal: Refusal) -> None:
        if not isinstance(form, PaymentForm):
            return
        if references.REUSED in refusal.facts:
            form.ask_about_reuse()
        elif refusal.code == Code.KEY_REUSED:  # The page already asks whether this is another payment.
            form.ask_about_reuse()
            form.data = {**{name: form.data[name] for name in form.data}, "allow_reuse": "on"}

    def announce(self, request: HttpRequest, outcome: Outcome | str) -> None:
        if isinstance(outcome, str):  # As earlier releases stored it.
            outcome = {"said": outcome, "receipt": None, "warnings": []}
        said = outcome["said"]
        if outcome["receipt"]:
            url = admin_url("accounts.cashmovement", "receipt", outcome["receipt"])
            said = format_html('{} <a class="message-link" href="{}">Print the receipt</a>', said, url)
        messages.success(request, said)
        for warning in outcome["warnings"]:
            messages.warning(request, warning)


def payment(user: User, values: dict[str, Any]) -> dict[str, Any]:
    """A form's values. A page from an earlier release sends no tender, and its cash would miss an open drawer."""
    if not values["tender"] and drawers.open_of(user.pk):
        detail = "Choose the tender, so that any cash is entered in your drawer."
        raise Refusal(Code.INVALID, detail, field="tender")
    return values


def outcome(cash: CashMovement, done: str) -> Outcome:
    amount, is_pending = money.display(cash.amount), cash.status == Status.PENDING
    if is_pending:
        said = f"{cash}: {amount} for {cash.wallet} waits for a manager or finance to approve it."
        said += " Hand over nothing yet." if cash.kind == Kind.WITHDRAWAL else ""
    else:
        said = f"{cash}: {amount} {done} {cash.wallet}."
        said += " This is test money: take and pay no real money." if cash.is_test else ""
    warnings = [reuse_warning(cash)] if cash.status != Status.DECLINED else []
    if CashMovement.objects.filter(drawers.in_no_drawer(), pk=cash.pk).exists():
        warnings.append("This cash was recorded with no drawer open, so no count will check it.")
    has_receipt = cash.kind == Kind.DEPOSIT or (cash.kind == Kind.WITHDRAWAL and cash.status == Status.DONE)
    return {
        "said": said,
        "receipt": cash.pk if has_receipt else None,
        "warnings": list(filter(None, warnings)),
    }


def drawer_cautions(user: User) -> list[str]:
    drawer = drawers.open_of(user.pk)
    if drawer is None:
        return ["You have no drawer open, so no count will check any cash that you take or pay."]
    if drawer.gaming_day < days.today():
        return [
            f"Your drawer has been open since {drawer.gaming_day}. Count and close it, and open a new one."
        ]
    return []


def obstacle_to_paying(wallet: Wallet) -> Refusal | None:
    if wallet.balance < 0:
        detail = "The balance is {balance}. Nothing can be withdrawn until that is repaid. Hand over nothing."
        return Refusal(Code.WRONG_STATE, detail, balance=money.Amount(wallet.balance))
    return admission.why_unverified(wallet, days.read())


def balance(wallet: Wallet) -> str:
    return f"The balance is {money.display(wallet.balance)}."


def press_first(button: str, record: Wallet | CashMovement) -> str:
    """The player may cancel or bet, or another cashier pay, while the form is open."""
    if record.is_test:
        return f"{button} only records it."
    return f"Press {button} first, and give out the money only once the next page confirms it."


def _day_figures(wallet: Wallet, kind: str) -> Iterator[tuple[str, int]]:
    moment = days.read()
    total = totals.of(wallet, kind, moment.day)
    yield "Total in today" if kind == Kind.DEPOSIT else "Total out today", total.amount
    if total.waiting:
        yield "Of that, awaiting approval", total.waiting
    yield "Left before a second person", total.room(moment.house)
