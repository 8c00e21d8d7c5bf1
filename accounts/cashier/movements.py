"""Money into and out of wallets, other than by play.

A cash movement changes only under its wallet's lock. One that waits for a second person has an approval,
whose row is locked first.
"""

from enum import StrEnum, auto

from django.db.models import Q, QuerySet

from accounts import audit, ledger, protection
from accounts.calendar import days
from accounts.calendar.days import Moment
from accounts.cashier import drawers, references, totals
from accounts.controls import admission, approvals
from accounts.core import money, rights
from accounts.core.actions import action
from accounts.core.money import Amount
from accounts.core.rates import allowances
from accounts.core.refusals import Code, Refusal
from accounts.models import Approval, CashMovement, Drawer, DrawerEntry, Handover, PlayerRecord, User, Wallet
from accounts.models.ledger import Kind as EntryKind

APPROVAL_KIND = "cash"
PERMISSION = "accounts.add_cashmovement"
MAX_PENDING_WITHDRAWALS = 20
USUAL_DEPOSIT_REASON = "Taken at the desk"  # not translated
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


_AUDIT_ACTIONS: dict[tuple[str, Outcome], str] = {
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
_TOO_SMALL = {
    Kind.DEPOSIT: "A deposit must be more than zero.",
    Kind.WITHDRAWAL: "A withdrawal must be more than zero.",
    Kind.ADJUSTMENT: "An adjustment cannot be zero.",
}
_ALREADY_DECIDED = {
    Outcome.DONE: "{cash} was already done.",
    Outcome.PAID: "{cash} was already paid.",
    Outcome.DECLINED: "{cash} was already declined.",
    Outcome.CANCELLED: "{cash} was already cancelled.",
}


@action
def deposit(
    cashier: User,
    player_id: int,
    amount: int,
    reason: str,
    reference: str,
    tender: str = "",
    *,
    allow_reuse: bool = True,
) -> CashMovement:
    """If it takes the day's total above the threshold, nothing is posted until a second person approves.

    Cash goes into the drawer at once all the same. Without `allow_reuse`, a reference that another payment has
    is refused, so that a form can ask the cashier first.
    """
    rights.require(cashier, PERMISSION)
    _require_amount(Kind.DEPOSIT, amount)
    reason, reference = audit.require_reason(reason), references.require(reference)
    _require_tender(tender)
    wallet = _lock_own_player(player_id)
    drawer, moment = _lock_drawer(cashier, tender, wallet.is_test), days.enter()
    if PlayerRecord.objects.filter(pk=player_id).exclude(erased_at=None).exists():
        raise Refusal(Code.WRONG_STATE, "The personal details of {player} have been erased.", player=wallet)
    references.require_new(wallet, Kind.DEPOSIT, amount, reference)
    protection.admit_deposit(wallet, moment, amount)  # Checked again when it is posted, which may be later.
    if not allow_reuse:
        references.require_unused(reference)
    total = totals.of(wallet, Kind.DEPOSIT, moment.day).amount + amount
    cash = _request(cashier, wallet, moment, Kind.DEPOSIT, amount, reason, reference, tender)
    drawers.enter(drawer, moment, DrawerEntry.Kind.DEPOSIT, cash)
    if total > moment.house.approval_threshold:
        _audit_request(cash, moment)
        _ask(cashier, cash, total)
    else:  # It is posted at once, so its request needs no audit event of its own.
        _complete(cashier, cash, moment)
    return cash


@action
def adjust(cashier: User, player_id: int, amount: int, reason: str, reference: str) -> CashMovement:
    """Ask to add to a wallet, or with a negative amount to take from it. A second person always decides."""
    rights.require(cashier, PERMISSION)
    _require_amount(Kind.ADJUSTMENT, abs(amount))
    reason, reference = audit.require_reason(reason), references.require(reference)
    wallet, moment = ledger.lock(player_id), days.enter()
    references.require_new(wallet, Kind.ADJUSTMENT, amount, reference)
    if amount < 0:
        ledger.require_funds(wallet, -amount)
    cash = _request(cashier, wallet, moment, Kind.ADJUSTMENT, amount, reason, reference)
    _audit_request(cash, moment)
    _ask(cashier, cash)
    return cash


@action
def request_withdrawal(player: User, amount: int) -> CashMovement:
    """The amount leaves the wallet at once, and is held until it is paid, declined or cancelled."""
    rights.require_player(player)
    _require_amount(Kind.WITHDRAWAL, amount)
    wallet, moment = _lock_own_player(player.pk), days.enter()
    _require_payable(wallet, moment)
    _require_room_to_wait(wallet, amount)
    cash = _request(player, wallet, moment, Kind.WITHDRAWAL, amount, "Requested by the player", "")
    _hold(cash, moment)
    return cash


@action
def pay_out(
    cashier: User,
    player_id: int,
    amount: int,
    reason: str,
    reference: str,
    tender: str = "",
    *,
    allow_reuse: bool = True,
) -> CashMovement:
    """Start a withdrawal for a player at the desk, and pay it as `pay` does."""
    rights.require(cashier, PERMISSION)
    _require_amount(Kind.WITHDRAWAL, amount)
    reason, reference = audit.require_reason(reason), references.require(reference)
    _require_tender(tender)
    wallet = _lock_own_player(player_id)
    drawer, moment = _lock_drawer(cashier, tender, wallet.is_test), days.enter()
    references.require_new(wallet, Kind.WITHDRAWAL, amount, reference)
    _require_payable(wallet, moment)
    ledger.require_funds(wallet, amount)
    if not allow_reuse:
        references.require_unused(reference)
    total = totals.of(wallet, Kind.WITHDRAWAL, moment.day).amount + amount
    cash = _request(cashier, wallet, moment, Kind.WITHDRAWAL, amount, reason, reference, tender)
    _hold(cash, moment)
    _pay_or_ask(cashier, cash, moment, drawer, total)
    return cash


def transfer(
    player: User, wallet: Wallet, moment: Moment, kind: CashMovement.Kind, amount: int, partner: str
) -> CashMovement:
    """Post a partner's deposit or withdrawal to its player's locked wallet.

    The partner has checked who the player is, and holds the money, so no cashier or second person takes part.
    """
    _require_amount(kind, amount)
    before, is_in = wallet.balance, kind == Kind.DEPOSIT
    if is_in:
        if wallet.blocked_reason or not User.objects.filter(pk=player.pk, is_active=True).exists():
            raise Refusal(Code.PLAYER_BLOCKED, "This account is blocked or closed, and takes no money in.")
        protection.admit_deposit(wallet, moment, amount)
    else:
        ledger.require_funds(wallet, amount)
    cash = CashMovement.objects.create(
        wallet=wallet,
        kind=kind,
        amount=amount,
        reason=f"Transfer {'from' if is_in else 'to'} {partner}",  # not translated
        tender=CashMovement.BY_PARTNER,
        is_test=wallet.is_test,
        requested_by=player,
        requested_at=moment.now,
        requested_day=moment.day,
        status=Status.DONE,
        decided_by=player,
        decided_at=moment.now,
        decided_day=moment.day,
    )
    _post(cash, moment, EntryKind(kind.value), amount if is_in else -amount)
    after = _facts(cash) | {"partner": partner, "balance": money.to_text(wallet.balance)}
    what = _AUDIT_ACTIONS[kind, outcome_of(cash)]
    audit.event(moment, None, what, cash, cash.reason, {"balance": money.to_text(before)}, after).save()
    return cash


def why_not_at_the_desk(wallet: Wallet) -> Refusal | None:
    """The house and the partner settle on what the partner moved, so no other money may come or go."""
    if wallet.partner_id is None:
        return None
    message = "This account's money is paid in and out through the site that opened it, not by the cashier."
    return Refusal(Code.FORBIDDEN, message)


def withdrawals_of(player: User) -> QuerySet[CashMovement]:
    rights.require_player(player)
    return CashMovement.objects.filter(wallet_id=player.pk, kind=Kind.WITHDRAWAL)


def outcome_of(cash: CashMovement) -> Outcome:
    if cash.kind == Kind.WITHDRAWAL and cash.status == Status.DONE:
        return Outcome.PAID
    return Outcome.CANCELLED if cash.was_cancelled else Outcome(cash.status)


@action
def pay(
    cashier: User, cash_id: int, reference: str, tender: str = "", *, allow_reuse: bool = True
) -> CashMovement:
    """If it takes the day's total above the threshold, it stays held until a second person approves."""
    rights.require(cashier, PERMISSION)
    reference = references.require(reference)
    _require_tender(tender)
    cash, approval = _lock_pending(CashMovement.objects.filter(kind=Kind.WITHDRAWAL), cash_id)
    if approval:
        raise Refusal(Code.WRONG_STATE, "{cash} already waits for a second person.", cash=cash)
    drawer, moment = _lock_drawer(cashier, tender, cash.is_test), days.enter()
    _require_payable(cash.wallet, moment)
    if not allow_reuse:
        references.require_unused(reference)
    total = totals.of(cash.wallet, Kind.WITHDRAWAL, moment.day).amount + cash.amount
    cash.reference, cash.tender, cash.cashier, cash.desk_day = reference, tender, cashier, moment.day
    cash.save(update_fields=["reference", "tender", "cashier", "desk_day"])
    _pay_or_ask(cashier, cash, moment, drawer, total)
    return cash


@action
def hand_over(cashier: User, cash_id: int) -> CashMovement:
    """Record that an approved withdrawal, or a declined deposit, has left the desk. The books do not change.

    Cash comes out of the drawer of whoever hands it over, whoever began the movement and on whatever day.
    """
    rights.require(cashier, PERMISSION)
    handover = Handover.objects.select_for_update(no_key=True).filter(cash=cash_id).first()
    if handover is None or handover.done_at:
        raise Refusal(Code.WRONG_STATE, "That is not waiting to be handed over.")
    cash = handover.cash
    drawer, moment = _lock_drawer(cashier, cash.tender, cash.is_test), days.enter()
    handover.done_by, handover.done_at = cashier, moment.now
    handover.save()
    is_deposit = cash.kind == Kind.DEPOSIT
    drawers.enter(
        drawer, moment, DrawerEntry.Kind.HAND_BACK if is_deposit else DrawerEntry.Kind.PAY_OUT, cash
    )
    what = "deposit_handed_back" if is_deposit else "withdrawal_handed_over"
    audit.event(moment, cashier, what, cash, after=_facts(cash)).save()
    return cash


@action
def decline(cashier: User, cash_id: int, reason: str) -> CashMovement:
    """Drop any pending movement. A withdrawal goes back into its wallet, and cash taken waits to be handed back."""
    rights.require(cashier, PERMISSION)
    return _call_off(cashier, CashMovement.objects.all(), cash_id, audit.require_reason(reason))


@action
def cancel_withdrawal(player: User, cash_id: int) -> CashMovement:
    """Cancelling has an allowance so that asking needs none, and a player can always get their money out."""
    cash = _call_off(player, withdrawals_of(player), cash_id, "Cancelled by the player")
    allowances.spend(player.pk, allowances.CANCELLED_WITHDRAWALS)
    return cash


def decide(approval: Approval, decider: User, approved: bool) -> None:
    cash = _lock(CashMovement.objects.all(), approval.subject_id)
    if approved:
        _complete(decider, cash, days.enter())
        if cash.kind == Kind.WITHDRAWAL:
            Handover.objects.create(cash=cash)
    else:
        _drop(decider, cash, days.enter(), approval.decision_note)


def write_off_test_money(
    asker: User, approver: User, wallet: Wallet, moment: Moment, amount: int, reference: str
) -> None:
    """Post a test-money adjustment to a real player's locked wallet. Two people have approved what caused it."""
    if amount < 0 and wallet.balance + amount < 0:
        message = "{player} is in debt. That must be cleared first."
        raise Refusal(Code.INSUFFICIENT_FUNDS, message, player=wallet)
    reason = "Test money stays out of a real wallet"  # not translated
    cash = _request(asker, wallet, moment, Kind.ADJUSTMENT, amount, reason, reference, is_test=True)
    _audit_request(cash, moment)
    _complete(approver, cash, moment)


def _require_amount(kind: CashMovement.Kind, amount: int) -> None:
    if amount <= 0:
        raise Refusal(Code.INVALID_AMOUNT, _TOO_SMALL[kind], field="amount")
    if amount > money.MAX_AMOUNT:
        most = Amount(money.MAX_AMOUNT)
        raise Refusal(Code.INVALID_AMOUNT, "No amount may pass {most}.", field="amount", most=most)


def _require_tender(tender: str) -> None:
    if tender and tender not in Tender.values:
        detail = "The tender must be one of these: {tenders}."
        raise Refusal(Code.INVALID, detail, field="tender", tenders=", ".join(Tender.values))


def is_notes(tender: str, is_test: bool) -> bool:
    """Whether real notes and coins change hands."""
    return tender == Tender.CASH and not is_test


def _lock_own_player(player_id: int) -> Wallet:
    wallet = ledger.lock(player_id)
    if refusal := why_not_at_the_desk(wallet):
        raise refusal
    return wallet


def _lock_drawer(cashier: User, tender: str, is_test: bool) -> Drawer | None:
    return drawers.lock_open(cashier.pk) if is_notes(tender, is_test) else None


def _require_payable(wallet: Wallet, moment: Moment) -> None:
    admission.require_verified(wallet, moment)
    if wallet.balance < 0:
        detail = "The balance is {balance}. Nothing can be withdrawn until that is repaid."
        raise Refusal(Code.INSUFFICIENT_FUNDS, detail, balance=Amount(wallet.balance))


def _require_room_to_wait(wallet: Wallet, amount: int) -> None:
    """A request for the whole balance is always taken."""
    pending = wallet.cash_movements.filter(kind=Kind.WITHDRAWAL, status=Status.PENDING)
    if amount < wallet.balance and pending.count() >= MAX_PENDING_WITHDRAWALS:
        detail = (
            "You have {most} or more withdrawals waiting. Cancel one, wait for the cashier, "
            "or withdraw your whole balance."
        )
        raise Refusal(Code.TOO_MANY, detail, most=MAX_PENDING_WITHDRAWALS)


def _lock(among: QuerySet[CashMovement], cash_id: int) -> CashMovement:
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


def _lock_pending(among: QuerySet[CashMovement], cash_id: int) -> tuple[CashMovement, Approval | None]:
    approval = approvals.lock_pending(APPROVAL_KIND, cash_id)
    cash = _lock(among, cash_id)
    # An approval may have been asked for while we waited for the wallet. Locking it now would break the lock order.
    if approval is None and Approval.objects.filter(kind=APPROVAL_KIND, subject_id=cash_id).exists():
        message = "{cash} has just been sent for approval, and nothing was changed. Try again."
        raise Refusal(Code.BUSY, message, cash=cash)
    return cash, approval


def _request(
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


def _audit_request(cash: CashMovement, moment: Moment) -> None:
    what = _AUDIT_ACTIONS[cash.kind, Outcome.PENDING]
    audit.event(moment, cash.requested_by, what, cash, cash.reason, after=_facts(cash)).save()


def _hold(cash: CashMovement, moment: Moment) -> None:
    _audit_request(cash, moment)
    _post(cash, moment, EntryKind.WITHDRAWAL, -cash.amount)


def _pay_or_ask(cashier: User, cash: CashMovement, moment: Moment, drawer: Drawer | None, total: int) -> None:
    if total > moment.house.approval_threshold:
        _ask(cashier, cash, total)
    else:
        _complete(cashier, cash, moment)
        drawers.enter(drawer, moment, DrawerEntry.Kind.PAY_OUT, cash)


def _ask(cashier: User, cash: CashMovement, total: int = 0) -> None:
    whose = f"test player {cash.wallet}" if cash.is_test else cash.wallet
    amount = money.display(cash.amount)
    summary = f"{cash}: {amount} for {whose}, reference {cash.reference}"  # not translated
    if total > max(cash.amount, 0):
        summary += f", making {money.display(total)} in the day"  # not translated
    approvals.ask(cashier, APPROVAL_KIND, cash.pk, summary, cash.reason)


def _complete(staff: User, cash: CashMovement, moment: Moment) -> None:
    balance_before = cash.wallet.balance
    if cash.kind == Kind.DEPOSIT:
        protection.admit_deposit(cash.wallet, moment, cash.amount)
        _post(cash, moment, EntryKind.DEPOSIT, cash.amount)
    elif cash.kind == Kind.ADJUSTMENT:
        _post(cash, moment, EntryKind.ADJUSTMENT, cash.amount)
    else:  # The money left the wallet when it was requested, but a void or correction may have left a debt since.
        _require_payable(cash.wallet, moment)
    _record(staff, cash, moment, Status.DONE, "", balance_before)


def _call_off(user: User, among: QuerySet[CashMovement], cash_id: int, note: str) -> CashMovement:
    cash, approval = _lock_pending(among, cash_id)
    _drop(user, cash, days.enter(), note)
    if approval:
        approvals.record_decision(approval, user, Approval.Status.DECLINED, note)
    return cash


def _drop(user: User, cash: CashMovement, moment: Moment, note: str) -> None:
    balance_before = cash.wallet.balance
    if cash.kind == Kind.WITHDRAWAL:
        _post(cash, moment, EntryKind.RELEASE, cash.amount, ", cancelled" if user.is_player else "")
    elif is_notes(cash.tender, cash.is_test):
        Handover.objects.create(cash=cash)
    _record(user, cash, moment, Status.DECLINED, note, balance_before)


def _post(cash: CashMovement, moment: Moment, kind: EntryKind, amount: int, remark: str = "") -> None:
    ledger.post_cash(cash, moment, kind, amount, f"{cash}{remark}")


def _record(
    user: User, cash: CashMovement, moment: Moment, status: str, note: str, balance_before: int
) -> None:
    before = {"status": cash.status, "balance": money.to_text(balance_before)}
    cash.status, cash.decision_note = status, note
    cash.decided_by, cash.decided_at, cash.decided_day = user, moment.now, moment.day
    cash.save()
    after = _facts(cash) | {"status": status, "balance": money.to_text(cash.wallet.balance)}
    what = _AUDIT_ACTIONS[cash.kind, outcome_of(cash)]
    audit.event(moment, user, what, cash, note or cash.reason, before, after).save()


def _facts(cash: CashMovement) -> dict[str, str]:
    facts = {"player": str(cash.wallet), "amount": money.to_text(cash.amount), "reference": cash.reference}
    return facts | ({"tender": cash.tender} if cash.tender else {})
