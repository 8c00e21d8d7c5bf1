"""What must hold before a cash movement is made or paid."""

from accounts.calendar.days import Moment
from accounts.controls import admission
from accounts.core import money
from accounts.core.money import Amount
from accounts.core.refusals import Code, Refusal
from accounts.models import CashMovement, Wallet

MAX_PENDING_WITHDRAWALS = 20

Kind, Status, Tender = CashMovement.Kind, CashMovement.Status, CashMovement.Tender

_TOO_SMALL = {
    Kind.DEPOSIT: "A deposit must be more than zero.",
    Kind.WITHDRAWAL: "A withdrawal must be more than zero.",
    Kind.ADJUSTMENT: "An adjustment cannot be zero.",
}


def why_not_at_the_desk(wallet: Wallet) -> Refusal | None:
    """The house and the partner settle on what the partner moved, so no other money may come or go."""
    if wallet.partner_id is None:
        return None
    message = "This account's money is paid in and out through the site that opened it, not by the cashier."
    return Refusal(Code.FORBIDDEN, message)


def require_amount(kind: CashMovement.Kind, amount: int) -> None:
    if amount <= 0:
        raise Refusal(Code.INVALID_AMOUNT, _TOO_SMALL[kind], field="amount")
    if amount > money.MAX_AMOUNT:
        most = Amount(money.MAX_AMOUNT)
        raise Refusal(Code.INVALID_AMOUNT, "No amount may pass {most}.", field="amount", most=most)


def require_tender(tender: str) -> None:
    if tender and tender not in Tender.values:
        detail = "The tender must be one of these: {tenders}."
        raise Refusal(Code.INVALID, detail, field="tender", tenders=", ".join(Tender.values))


def require_payable(wallet: Wallet, moment: Moment) -> None:
    admission.require_verified(wallet, moment)
    if wallet.balance < 0:
        detail = "The balance is {balance}. Nothing can be withdrawn until that is repaid."
        raise Refusal(Code.INSUFFICIENT_FUNDS, detail, balance=Amount(wallet.balance))


def require_room_to_wait(wallet: Wallet, amount: int) -> None:
    """A request for the whole balance is always taken."""
    pending = wallet.cash_movements.filter(kind=Kind.WITHDRAWAL, status=Status.PENDING)
    if amount < wallet.balance and pending.count() >= MAX_PENDING_WITHDRAWALS:
        detail = (
            "You have {most} or more withdrawals waiting. Cancel one, wait for the cashier, "
            "or withdraw your whole balance."
        )
        raise Refusal(Code.TOO_MANY, detail, most=MAX_PENDING_WITHDRAWALS)
