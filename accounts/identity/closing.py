"""Closing a player's account, and opening it again. A closed account is one that cannot sign in."""

from accounts import audit
from accounts.core import money, rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.identity import records, tokens
from accounts.ledger import game
from accounts.models import CashMovement, Handover, User, Wallet

PERMISSION = "accounts.close_account"


@action
def close(staff: User, player_id: int, reason: str) -> None:
    rights.require(staff, PERMISSION)
    player, reason = records.lock(player_id), audit.require_reason(reason)
    if refusal := why_not_close(player) or why_unsettled(player.wallet):
        raise refusal
    tokens.revoke_all(staff, player, "The account was closed")
    _set_active(staff, player, "account_closed", reason, is_active=False)


@action
def reopen(staff: User, player_id: int, reason: str) -> None:
    rights.require(staff, PERMISSION)
    player, reason = records.lock(player_id), audit.require_reason(reason)
    if refusal := why_not_reopen(player):
        raise refusal
    _set_active(staff, player, "account_reopened", reason, is_active=True)


def why_not_close(player: User) -> Refusal | None:
    if player.is_active:
        return None
    return Refusal(Code.WRONG_STATE, "The account of {player} is already closed.", player=player)


def why_not_reopen(player: User) -> Refusal | None:
    if player.is_active:
        return Refusal(Code.WRONG_STATE, "The account of {player} is not closed.", player=player)
    return records.why_erased(player)


def why_unsettled(wallet: Wallet) -> Refusal | None:
    """While either side owes the other anything, the house must know who the player is."""
    if wallet.balance:
        message = "{player} has a balance of {balance}. A withdrawal or adjustment must clear it first."
    elif wallet.cash_movements.filter(status=CashMovement.Status.PENDING).exists():
        message = "{player} has a pending cash movement. It must be decided first."
    elif Handover.objects.filter(cash__wallet=wallet, done_at=None).exists():
        message = "{player} has a withdrawal to collect. It must be handed over first."
    elif game.registered().has_open_stakes(wallet.pk):
        message = "{player} has a bet in play. It must be settled first."
    else:
        return None
    return Refusal(Code.WRONG_STATE, message, player=wallet, balance=money.Amount(wallet.balance))


def _set_active(staff: User, player: User, what: str, reason: str, *, is_active: bool) -> None:
    player.is_active = is_active
    player.save(update_fields=["is_active"])
    audit.record(staff, what, player.wallet, reason)
