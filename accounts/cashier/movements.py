"""What cashiers and players do to move money into and out of wallets, other than by play."""

from django.db.models import QuerySet

from accounts import audit, ledger, protection
from accounts.calendar import days
from accounts.calendar.days import Moment
from accounts.cashier import checks, drawers, references, steps, totals
from accounts.core import rights
from accounts.core.actions import action
from accounts.core.rates import allowances
from accounts.core.refusals import Code, Refusal
from accounts.models import Approval, CashMovement, DrawerEntry, Handover, PlayerRecord, User, Wallet

PERMISSION = "accounts.add_cashmovement"
USUAL_DEPOSIT_REASON = "Taken at the desk"  # not translated

Kind = CashMovement.Kind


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
    checks.require_amount(Kind.DEPOSIT, amount)
    reason, reference = audit.require_reason(reason), references.require(reference)
    checks.require_tender(tender)
    wallet = steps.lock_own_player(player_id)
    drawer, moment = steps.lock_drawer(cashier, tender, wallet.is_test), days.enter()
    if PlayerRecord.objects.filter(pk=player_id).exclude(erased_at=None).exists():
        raise Refusal(Code.WRONG_STATE, "The personal details of {player} have been erased.", player=wallet)
    references.require_new(wallet, Kind.DEPOSIT, amount, reference)
    protection.admit_deposit(wallet, moment, amount)  # Checked again when it is posted, which may be later.
    if not allow_reuse:
        references.require_unused(reference)
    total = totals.of(wallet, Kind.DEPOSIT, moment.day).amount + amount
    cash = steps.request(cashier, wallet, moment, Kind.DEPOSIT, amount, reason, reference, tender)
    drawers.enter(drawer, moment, DrawerEntry.Kind.DEPOSIT, cash)
    if total > moment.house.approval_threshold:
        steps.audit_request(cash, moment)
        steps.ask(cashier, cash, total)
    else:  # It is posted at once, so its request needs no audit event of its own.
        steps.complete(cashier, cash, moment)
    return cash


@action
def adjust(cashier: User, player_id: int, amount: int, reason: str, reference: str) -> CashMovement:
    """Ask to add to a wallet, or with a negative amount to take from it. A second person always decides."""
    rights.require(cashier, PERMISSION)
    checks.require_amount(Kind.ADJUSTMENT, abs(amount))
    reason, reference = audit.require_reason(reason), references.require(reference)
    wallet, moment = ledger.lock(player_id), days.enter()
    references.require_new(wallet, Kind.ADJUSTMENT, amount, reference)
    if amount < 0:
        ledger.require_funds(wallet, -amount)
    cash = steps.request(cashier, wallet, moment, Kind.ADJUSTMENT, amount, reason, reference)
    steps.audit_request(cash, moment)
    steps.ask(cashier, cash)
    return cash


@action
def request_withdrawal(player: User, amount: int) -> CashMovement:
    """The amount leaves the wallet at once, and is held until it is paid, declined or cancelled."""
    rights.require_player(player)
    checks.require_amount(Kind.WITHDRAWAL, amount)
    wallet, moment = steps.lock_own_player(player.pk), days.enter()
    checks.require_payable(wallet, moment)
    checks.require_room_to_wait(wallet, amount)
    cash = steps.request(player, wallet, moment, Kind.WITHDRAWAL, amount, "Requested by the player", "")
    steps.hold(cash, moment)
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
    checks.require_amount(Kind.WITHDRAWAL, amount)
    reason, reference = audit.require_reason(reason), references.require(reference)
    checks.require_tender(tender)
    wallet = steps.lock_own_player(player_id)
    drawer, moment = steps.lock_drawer(cashier, tender, wallet.is_test), days.enter()
    references.require_new(wallet, Kind.WITHDRAWAL, amount, reference)
    checks.require_payable(wallet, moment)
    ledger.require_funds(wallet, amount)
    if not allow_reuse:
        references.require_unused(reference)
    total = totals.of(wallet, Kind.WITHDRAWAL, moment.day).amount + amount
    cash = steps.request(cashier, wallet, moment, Kind.WITHDRAWAL, amount, reason, reference, tender)
    steps.hold(cash, moment)
    steps.pay_or_ask(cashier, cash, moment, drawer, total)
    return cash


def withdrawals_of(player: User) -> QuerySet[CashMovement]:
    rights.require_player(player)
    return CashMovement.objects.filter(wallet_id=player.pk, kind=Kind.WITHDRAWAL)


@action
def pay(
    cashier: User, cash_id: int, reference: str, tender: str = "", *, allow_reuse: bool = True
) -> CashMovement:
    """If it takes the day's total above the threshold, it stays held until a second person approves."""
    rights.require(cashier, PERMISSION)
    reference = references.require(reference)
    checks.require_tender(tender)
    cash, approval = steps.lock_pending(CashMovement.objects.filter(kind=Kind.WITHDRAWAL), cash_id)
    if approval:
        raise Refusal(Code.WRONG_STATE, "{cash} already waits for a second person.", cash=cash)
    drawer, moment = steps.lock_drawer(cashier, tender, cash.is_test), days.enter()
    checks.require_payable(cash.wallet, moment)
    if not allow_reuse:
        references.require_unused(reference)
    total = totals.of(cash.wallet, Kind.WITHDRAWAL, moment.day).amount + cash.amount
    cash.reference, cash.tender, cash.cashier, cash.desk_day = reference, tender, cashier, moment.day
    cash.save(update_fields=["reference", "tender", "cashier", "desk_day"])
    steps.pay_or_ask(cashier, cash, moment, drawer, total)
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
    drawer, moment = steps.lock_drawer(cashier, cash.tender, cash.is_test), days.enter()
    handover.done_by, handover.done_at = cashier, moment.now
    handover.save()
    is_deposit = cash.kind == Kind.DEPOSIT
    drawers.enter(
        drawer, moment, DrawerEntry.Kind.HAND_BACK if is_deposit else DrawerEntry.Kind.PAY_OUT, cash
    )
    what = "deposit_handed_back" if is_deposit else "withdrawal_handed_over"
    audit.event(moment, cashier, what, cash, after=steps.facts(cash)).save()
    return cash


@action
def decline(cashier: User, cash_id: int, reason: str) -> CashMovement:
    """Drop any pending movement. A withdrawal goes back into its wallet, and cash taken waits to be handed back."""
    rights.require(cashier, PERMISSION)
    return steps.call_off(cashier, CashMovement.objects.all(), cash_id, audit.require_reason(reason))


@action
def cancel_withdrawal(player: User, cash_id: int) -> CashMovement:
    """Cancelling has an allowance so that asking needs none, and a player can always get their money out."""
    cash = steps.call_off(player, withdrawals_of(player), cash_id, "Cancelled by the player")
    allowances.spend(player.pk, allowances.CANCELLED_WITHDRAWALS)
    return cash


def decide(approval: Approval, decider: User, approved: bool) -> None:
    cash = steps.lock(CashMovement.objects.all(), approval.subject_id)
    if approved:
        steps.complete(decider, cash, days.enter())
        if cash.kind == Kind.WITHDRAWAL:
            Handover.objects.create(cash=cash)
    else:
        steps.drop(decider, cash, days.enter(), approval.decision_note)


def write_off_test_money(
    asker: User, approver: User, wallet: Wallet, moment: Moment, amount: int, reference: str
) -> None:
    """Post a test-money adjustment to a real player's locked wallet. Two people have approved what caused it."""
    if amount < 0 and wallet.balance + amount < 0:
        message = "{player} is in debt. That must be cleared first."
        raise Refusal(Code.INSUFFICIENT_FUNDS, message, player=wallet)
    reason = "Test money stays out of a real wallet"  # not translated
    cash = steps.request(asker, wallet, moment, Kind.ADJUSTMENT, amount, reason, reference, is_test=True)
    steps.audit_request(cash, moment)
    steps.complete(approver, cash, moment)
