"""The locks and steps that every kind of cash movement goes through, from its request to its decision.

A cash movement changes only under its wallet's lock. One that waits for a second person has an approval,
whose row is locked first.
"""

from enum import StrEnum, auto

from django.db.models import Q, QuerySet

from accounts import audit, ledger, protection
from accounts.calendar import days
from accounts.calendar.days import Moment
from accounts.cashier import checks, drawers
from accounts.controls import approvals
from accounts.core import money
from accounts.core.refusals import Code, Refusal
from accounts.models import Approval, CashMovement, Drawer, DrawerEntry, Handover, User, Wallet
from accounts.models.ledger import Kind as EntryKind

APPROVAL_KIND = "cash"
TO_HAND_OVER = Q(handover__isnull=False, handover__done_at=None)
"""Approved withdrawals and declined deposits whose money is still at the desk."""

Kind, Status, Tender = CashMovement.Kind, CashMovement.Status, CashMovement.Tender


class Outcome(StrEnum):
    """A movement's status, in which a withdrawal is paid rather than done, and may have been cancelled."""

    PENDING = auto()
    DONE = auto()
    PAID = auto()
    DECLINED = auto()
    CANCELLED = auto()


AUDIT_ACTIONS: dict[tuple[str, Outcome], str] = {
    (Kind.DEPOSIT, Outcome.PENDING): "deposit_requested",
    (Kind.DEPOSIT, Outcome.DONE): "deposit_done",
    (Kind.DEPOSIT, Outcome.DECLINED): "deposit_declined",
    (Kind.ADJUSTMENT, Outcome.PENDING): "adjustment_requested",
    (Kind.ADJUSTMENT, Outcome.DONE): "adjustment_done",
    (Kind.ADJUSTMENT, Outcome.DECLINED): "adjustment_declined",
    (Kind.WITHDRAWAL, Outcome.PENDING): "withdrawal_requested",
    (Kind.WITHDRAWAL, Outcome.PAID): "withdrawal_paid",
    (Kind.WITHDRAWAL, Outcome.DECLINED): "withdrawal_declined",
    (Kind.WITHDRAWAL, Outcome.CANCELLED): "withdrawal_cancelled",
}
_ALREADY_DECIDED = {
    Outcome.DONE: "{cash} was already done.",
    Outcome.PAID: "{cash} was already paid.",
    Outcome.DECLINED: "{cash} was already declined.",
    Outcome.CANCELLED: "{cash} was already cancelled.",
}


def outcome_of(cash: CashMovement) -> Outcome:
    if cash.kind == Kind.WITHDRAWAL and cash.status == Status.DONE:
        return Outcome.PAID
    return Outcome.CANCELLED if cash.was_cancelled else Outcome(cash.status)


def is_notes(tender: str, is_test: bool) -> bool:
    """Whether real notes and coins change hands."""
    return tender == Tender.CASH and not is_test


def lock_own_player(player_id: int) -> Wallet:
    wallet = ledger.lock(player_id)
    if refusal := checks.why_not_at_the_desk(wallet):
        raise refusal
    return wallet


def lock_drawer(cashier: User, tender: str, is_test: bool) -> Drawer | None:
    return drawers.lock_open(cashier.pk) if is_notes(tender, is_test) else None


def lock(among: QuerySet[CashMovement], cash_id: int) -> CashMovement:
    """A pending movement, with its locked wallet."""
    cash = among.filter(pk=cash_id).first()
    if cash is None:
        raise Refusal(Code.NOT_FOUND, "There is no such request.")
    wallet = ledger.lock(cash.wallet_id)
    cash.refresh_from_db()
    cash.wallet = wallet
    if cash.status != Status.PENDING:
        detail = _ALREADY_DECIDED[outcome_of(cash)]
        if among.filter(TO_HAND_OVER, pk=cash_id, status=Status.DONE).exists():
            detail = "{cash} was already approved, and waits to be handed over."
        raise Refusal(Code.WRONG_STATE, detail, cash=cash)
    return cash


def lock_pending(among: QuerySet[CashMovement], cash_id: int) -> tuple[CashMovement, Approval | None]:
    approval = approvals.lock_pending(APPROVAL_KIND, cash_id)
    cash = lock(among, cash_id)
    # An approval may have been asked for while we waited for the wallet. Locking it now would break the lock order.
    if approval is None and Approval.objects.filter(kind=APPROVAL_KIND, subject_id=cash_id).exists():
        message = "{cash} has just been sent for approval, and nothing was changed. Try again."
        raise Refusal(Code.BUSY, message, cash=cash)
    return cash, approval


def request(
    asker: User,
    wallet: Wallet,
    moment: Moment,
    kind: str,
    amount: int,
    reason: str,
    reference: str,
    tender: str = "",
    *,
    is_test: bool = False,
) -> CashMovement:
    return CashMovement.objects.create(
        wallet=wallet,
        kind=kind,
        amount=amount,
        reason=reason,
        reference=reference,
        is_test=is_test or wallet.is_test,
        requested_by=asker,
        requested_at=moment.now,
        requested_day=moment.day,
        tender=tender,
        cashier=None if asker.is_player else asker,
        desk_day=None if asker.is_player else moment.day,
    )


def audit_request(cash: CashMovement, moment: Moment) -> None:
    what = AUDIT_ACTIONS[cash.kind, Outcome.PENDING]
    audit.event(moment, cash.requested_by, what, cash, cash.reason, after=facts(cash)).save()


def hold(cash: CashMovement, moment: Moment) -> None:
    audit_request(cash, moment)
    post(cash, moment, EntryKind.WITHDRAWAL, -cash.amount)


def pay_or_ask(cashier: User, cash: CashMovement, moment: Moment, drawer: Drawer | None, total: int) -> None:
    if total > moment.house.approval_threshold:
        ask(cashier, cash, total)
    else:
        complete(cashier, cash, moment)
        drawers.enter(drawer, moment, DrawerEntry.Kind.PAY_OUT, cash)


def ask(cashier: User, cash: CashMovement, total: int = 0) -> None:
    whose = f"test player {cash.wallet}" if cash.is_test else cash.wallet
    amount = money.display(cash.amount)
    summary = f"{cash}: {amount} for {whose}, reference {cash.reference}"  # not translated
    if total > max(cash.amount, 0):
        summary += f", making {money.display(total)} in the day"  # not translated
    approvals.ask(cashier, APPROVAL_KIND, cash.pk, summary, cash.reason)


def complete(staff: User, cash: CashMovement, moment: Moment) -> None:
    balance_before = cash.wallet.balance
    if cash.kind == Kind.DEPOSIT:
        protection.admit_deposit(cash.wallet, moment, cash.amount)
        post(cash, moment, EntryKind.DEPOSIT, cash.amount)
    elif cash.kind == Kind.ADJUSTMENT:
        post(cash, moment, EntryKind.ADJUSTMENT, cash.amount)
    else:  # The money left the wallet when it was requested, but a void or correction may have left a debt since.
        checks.require_payable(cash.wallet, moment)
    _record(staff, cash, moment, Status.DONE, "", balance_before)


def call_off(user: User, among: QuerySet[CashMovement], cash_id: int, note: str) -> CashMovement:
    cash, approval = lock_pending(among, cash_id)
    drop(user, cash, days.enter(), note)
    if approval:
        approvals.record_decision(approval, user, Approval.Status.DECLINED, note)
    return cash


def drop(user: User, cash: CashMovement, moment: Moment, note: str) -> None:
    balance_before = cash.wallet.balance
    if cash.kind == Kind.WITHDRAWAL:
        post(cash, moment, EntryKind.RELEASE, cash.amount, ", cancelled" if user.is_player else "")
    elif is_notes(cash.tender, cash.is_test):
        Handover.objects.create(cash=cash)
    _record(user, cash, moment, Status.DECLINED, note, balance_before)


def post(cash: CashMovement, moment: Moment, kind: EntryKind, amount: int, remark: str = "") -> None:
    ledger.post_cash(cash, moment, kind, amount, f"{cash}{remark}")


def _record(
    user: User, cash: CashMovement, moment: Moment, status: str, note: str, balance_before: int
) -> None:
    before = {"status": cash.status, "balance": money.to_text(balance_before)}
    cash.status, cash.decision_note = status, note
    cash.decided_by, cash.decided_at, cash.decided_day = user, moment.now, moment.day
    cash.save()
    after = facts(cash) | {"status": status, "balance": money.to_text(cash.wallet.balance)}
    what = AUDIT_ACTIONS[cash.kind, outcome_of(cash)]
    audit.event(moment, user, what, cash, note or cash.reason, before, after).save()


def facts(cash: CashMovement) -> dict[str, str]:
    facts = {"player": str(cash.wallet), "amount": money.to_text(cash.amount), "reference": cash.reference}
    return facts | ({"tender": cash.tender} if cash.tender else {})
