"""Blocking a player from betting, and marking one as a test player."""

from accounts import audit, ledger
from accounts.controls import approvals
from accounts.core import money, rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.ledger import game
from accounts.models import Approval, CashMovement, User, Wallet

APPROVAL_KIND = "test_player"
PERMISSION = "accounts.change_wallet"


@action
def block(manager: User, player_id: int, reason: str) -> None:
    """Refuse the player's new bets. Those already accepted still settle."""
    wallet, reason = _authorise_and_lock(manager, player_id, reason)
    if wallet.blocked_reason:
        raise Refusal(Code.WRONG_STATE, "{player} is already blocked.", player=wallet)
    _change(manager, wallet, "player_blocked", reason, "blocked_reason", reason)


@action
def unblock(manager: User, player_id: int, reason: str) -> None:
    wallet, reason = _authorise_and_lock(manager, player_id, reason)
    if not wallet.blocked_reason:
        raise Refusal(Code.WRONG_STATE, "{player} is not blocked.", player=wallet)
    _change(manager, wallet, "player_unblocked", reason, "blocked_reason", "")


@action
def flag_test(manager: User, player_id: int, reason: str) -> Approval | None:
    """Take a player's future play out of revenue. If they ever had real money, a second person decides."""
    wallet, reason = _authorise_and_lock(manager, player_id, reason)
    _require_empty_wallet(wallet, to_test=True)
    if wallet.entries.filter(is_test=False).exists():
        summary = f"Make {wallet}, who has had real money, a test player"
        return approvals.ask(manager, APPROVAL_KIND, wallet.pk, summary, reason)
    _change(manager, wallet, "test_player_flagged", reason, "is_test", True)
    return None


@action
def unflag_test(manager: User, player_id: int, reason: str) -> None:
    wallet, reason = _authorise_and_lock(manager, player_id, reason)
    _require_empty_wallet(wallet, to_test=False)
    _change(manager, wallet, "test_player_unflagged", reason, "is_test", False)


def decide(approval: Approval, decider: User, approved: bool) -> None:
    if approved:
        wallet = ledger.lock(approval.subject_id)
        _require_empty_wallet(wallet, to_test=True)
        _change(approval.requested_by, wallet, "test_player_flagged", approval.reason, "is_test", True)


def _authorise_and_lock(manager: User, player_id: int, reason: str) -> tuple[Wallet, str]:
    rights.require(manager, PERMISSION)
    return ledger.lock(player_id), audit.require_reason(reason)


def _require_empty_wallet(wallet: Wallet, *, to_test: bool) -> None:
    """If money stayed in the wallet during the change, real money would be hidden or test money made real."""
    if wallet.is_test and to_test:
        message = "{player} is already a test player."
    elif not wallet.is_test and not to_test:
        message = "{player} is already a real player."
    elif wallet.balance:
        message = (
            "{player} has a balance of {balance}. A withdrawal or adjustment must clear it first, "
            "since real and test money never mix."
        )
    elif wallet.cash_movements.filter(status=CashMovement.Status.PENDING).exists():
        message = (
            "{player} has a pending cash movement. It must be decided first, "
            "since real and test money never mix."
        )
    elif game.registered().has_open_stakes(wallet.pk):
        message = "{player} has a bet in play. It must be settled first, since real and test money never mix."
    else:
        return
    raise Refusal(Code.WRONG_STATE, message, player=wallet, balance=money.Amount(wallet.balance))


def _change(staff: User, wallet: Wallet, what: str, reason: str, field: str, value: object) -> None:
    before = {field: getattr(wallet, field)}
    setattr(wallet, field, value)
    wallet.save(update_fields=[field])
    audit.record(staff, what, wallet, reason, before, {field: value})
