"""The only way that money moves. Callers lock the wallet first, and write the batch with the cause."""

from collections.abc import Collection, Iterable

from django.db import transaction

from accounts.calendar.days import Moment
from accounts.core.money import Amount
from accounts.core.refusals import Code, Refusal
from accounts.core.sql import prepared
from accounts.core.sql.batch import Batch, new_row
from accounts.models import CashMovement, Entry, Wallet
from accounts.models.ledger import Book, Kind

_BOOKS = {
    Kind.DEPOSIT: Book.CAGE,
    Kind.WITHDRAWAL: Book.HELD,
    Kind.RELEASE: Book.HELD,
    Kind.ADJUSTMENT: Book.ADJUSTMENTS,
    Kind.STAKE: Book.GAME,
    Kind.PAYOUT: Book.GAME,
    Kind.REVERSAL: Book.GAME,
}

HOLDING_SECONDS = 0.5
"""The longest wait for one wallet, while a crowd's other wallets are held."""
_LOCK_TIMEOUT = "SELECT current_setting('lock_timeout'), set_config('lock_timeout', %s, true)"


def lock_all(
    player_ids: Iterable[int], *, skip_locked: bool = False, only_if: str = "true"
) -> dict[int, Wallet]:
    """Lock wallets in ascending order, so that two transactions can never wait for each other.

    If the SQL condition `only_if` is false, none is locked.
    """
    among = f"WHERE {only_if} AND player_id = ANY({prepared.IDS}) ORDER BY player_id FOR NO KEY UPDATE"
    wallets = prepared.select(Wallet, among + " SKIP LOCKED" * skip_locked, list(player_ids))
    return {wallet.pk: wallet for wallet in wallets}


def lock_crowd(player_ids: Collection[int], wait_seconds: float | None = None) -> dict[int, Wallet]:
    """Lock many wallets, without keeping them all from their players while one is stuck.

    Some of a crowd are always playing elsewhere, so all its wallets may never be free at once. This first waits for
    the locked ones alone, for `wait_seconds` or as long as for any lock. Once they have proved to be moving, it
    queues for each wallet in turn.
    """
    # Going back to the savepoint lets go of the wallets. Otherwise it stays open until the transaction ends.
    nothing_held = transaction.savepoint()
    wallets = lock_all(player_ids, skip_locked=True)
    if len(wallets) == len(player_ids):
        return wallets
    transaction.savepoint_rollback(nothing_held)
    awaited = _lock_all_within(wait_seconds, [pk for pk in player_ids if pk not in wallets])
    if not wallets:
        return awaited
    transaction.savepoint_rollback(nothing_held)
    return _lock_all_within(HOLDING_SECONDS, player_ids)


def _lock_all_within(seconds: float | None, player_ids: Iterable[int]) -> dict[int, Wallet]:
    if seconds is None:
        return lock_all(player_ids)
    ((usual, _),) = prepared.rows(_LOCK_TIMEOUT, [f"{seconds}s"])
    wallets = lock_all(player_ids)
    prepared.rows(_LOCK_TIMEOUT, [usual])
    return wallets


def lock(player_id: int) -> Wallet:
    for wallet in prepared.select(Wallet, "WHERE player_id = %s FOR NO KEY UPDATE", player_id):
        return wallet
    raise Refusal(Code.FORBIDDEN, "Only players have a wallet; staff accounts cannot play.")


def require_funds(wallet: Wallet, amount: int) -> None:
    if amount > wallet.balance:
        message = "That needs {amount}, and the balance is {balance}."
        raise Refusal(Code.INSUFFICIENT_FUNDS, message, amount=Amount(amount), balance=Amount(wallet.balance))


def post(
    batch: Batch,
    wallet: Wallet,
    moment: Moment,
    kind: Kind,
    amount: int,
    memo: str,
    *,
    is_test: bool,
    bet_id: int | None = None,
    cash: CashMovement | None = None,
    reverses_id: int | None = None,
    correction_id: int | None = None,
) -> None:
    """Add an entry to a batch. Take `is_test` from its cause, so that a stake and its pay-out always agree."""
    cause = {"bet_id": bet_id, "cash_id": cash.pk if cash else None, "reverses_id": reverses_id}
    batch.add(
        _next_entry(
            wallet, moment, kind, amount, memo=memo, is_test=is_test, correction_id=correction_id, **cause
        )
    )


def post_cash(cash: CashMovement, moment: Moment, kind: Kind, amount: int, memo: str) -> None:
    """Store a cash movement's entry at once."""
    _next_entry(cash.wallet, moment, kind, amount, memo=memo, is_test=cash.is_test, cash_id=cash.pk).save()


def _next_entry(wallet: Wallet, moment: Moment, kind: Kind, amount: int, **cause: object) -> Entry:
    if amount < 0 and kind is not Kind.REVERSAL:
        require_funds(wallet, -amount)
    # Only this copy of the wallet changes here. The database applies the entry to the stored one, and checks it.
    wallet.balance += amount
    wallet.last_sequence += 1
    return new_row(
        Entry,
        wallet_id=wallet.pk,
        sequence=wallet.last_sequence,
        amount=amount,
        balance_after=wallet.balance,
        created_at=moment.now,
        gaming_day=moment.day,
        kind=kind,
        book=_BOOKS[kind],
        **cause,
    )


def reverse(
    batch: Batch, wallet: Wallet, moment: Moment, entry: Entry, why: str, correction_id: int | None = None
) -> None:
    """Add the exact opposite of an entry, dated today. It may leave the wallet negative."""
    post(
        batch,
        wallet,
        moment,
        Kind.REVERSAL,
        -entry.amount,
        f"{entry.memo}: {why}",
        is_test=entry.is_test,
        bet_id=entry.bet_id,
        reverses_id=entry.pk,
        correction_id=correction_id,
    )
