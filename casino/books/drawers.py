"""Checks each drawer's count against its float and entries, and its entries against the cash movements."""

from collections.abc import Iterator

from accounts.core.money import to_text
from accounts.core.sql.snapshots import stream
from casino.books.differences import Difference

_COUNTS = """
    SELECT * FROM (
        SELECT drawer.id, expected,
            opening_float + coalesce((SELECT sum(amount) FROM accounts_drawerentry WHERE drawer_id = drawer.id), 0)
                AS due
        FROM accounts_drawer drawer JOIN accounts_drawercount ON drawer_id = drawer.id
    ) counts WHERE expected <> due ORDER BY id
"""
_STRAY_ENTRIES = """
    SELECT entry.id, drawer_id FROM accounts_drawerentry entry
    LEFT JOIN accounts_cashmovement cash ON cash.id = cash_id
    WHERE entry.kind NOT IN ('fill', 'return') AND (cash.amount = abs(entry.amount) AND CASE entry.kind
        WHEN 'deposit' THEN cash.kind = 'deposit'
        WHEN 'hand_back' THEN cash.kind = 'deposit' AND status = 'declined'
        WHEN 'pay_out' THEN cash.kind = 'withdrawal' AND status = 'done'
    END) IS NOT TRUE ORDER BY entry.id
"""


def check_drawers() -> Iterator[Difference]:
    """A count that is over or short is no fault in the books, since the books record it."""
    for row in stream(_COUNTS):
        yield Difference(
            f"Drawer {row.id}",
            f"was counted against {to_text(row.expected)}, but its float and entries come to {to_text(int(row.due))}",
        )
    for row in stream(_STRAY_ENTRIES):
        yield Difference(f"Drawer {row.drawer_id}", f"its entry {row.id} does not match a cash movement")
