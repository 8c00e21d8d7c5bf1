"""Checks that each import's opening balances are those that were approved."""

from collections.abc import Iterator

from accounts.core.money import to_text
from accounts.core.sql.snapshots import stream
from casino.books.differences import Difference

_TOTALS = """
    SELECT * FROM (
        SELECT id, CASE WHEN status = 'done' THEN total ELSE 0 END AS due, (
            SELECT coalesce(sum(amount), 0) FROM accounts_openingbalance
            JOIN accounts_cashmovement cash ON cash.id = cash_id WHERE player_import_id = batch.id
        ) AS posted
        FROM accounts_playerimport batch
    ) totals WHERE posted <> due ORDER BY id
"""
_STRAY_BALANCES = """
    SELECT cash_id, player_import_id FROM accounts_openingbalance
    LEFT JOIN accounts_cashmovement cash ON cash.id = cash_id
    LEFT JOIN accounts_playerimport batch ON batch.id = player_import_id
    LEFT JOIN accounts_approval approval ON approval.id = batch.approval_id
    WHERE (
        (cash.kind, cash.status, approval.status) = ('adjustment', 'done', 'approved')
        AND (cash.decided_day, cash.requested_by_id, cash.decided_by_id)
            = (batch.gaming_day, approval.requested_by_id, approval.decided_by_id)
        AND EXISTS (SELECT FROM accounts_entry WHERE cash_id = cash.id AND sequence = 1)
    ) IS NOT TRUE ORDER BY cash_id
"""


def check_imports() -> Iterator[Difference]:
    for row in stream(_TOTALS):
        yield Difference(
            f"Import {row.id}",
            f"its opening balances add up to {to_text(int(row.posted))}, not {to_text(row.due)}",
        )
    for row in stream(_STRAY_BALANCES):
        yield Difference(
            f"Cash movement {row.cash_id}",
            f"is not an opening balance as import {row.player_import_id} was approved and applied",
        )
