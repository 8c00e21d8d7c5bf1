"""Checks each drawer's count against its float and entries, and its entries against the cash movements."""

from collections.abc import Iterator
from datetime import date

from accounts.core.money import to_text
from accounts.core.sql.snapshots import stream
from casino.books import recent
from casino.books.differences import Difference

_COUNTS = f"""
    SELECT * FROM (
        SELECT drawer.id, expected,
            opening_float + coalesce((SELECT sum(amount) FROM accounts_drawerentry WHERE drawer_id = drawer.id), 0)
                AS due
        FROM accounts_drawer drawer JOIN accounts_drawercount count ON drawer_id = drawer.id
        WHERE {recent.dated("count.gaming_day")}
    ) counts WHERE expected <> due ORDER BY id
"""
_STRAY_ENTRIES = f"""
    SELECT entry.id, drawer_id FROM accounts_drawerentry entry
    LEFT JOIN accounts_cashmovement cash ON cash.id = cash_id
    WHERE entry.kind NOT IN ('fill', 'return') AND (cash.amount = abs(entry.amount) AND CASE entry.kind
        WHEN 'deposit' THEN cash.kind = 'deposit'
        WHEN 'hand_back' THEN cash.kind = 'deposit' AND status = 'declined'
        WHEN 'pay_out' THEN cash.kind = 'withdrawal' AND status = 'done'
    END) IS NOT TRUE AND {recent.dated("gaming_day")} ORDER BY entry.id
"""


def check_drawers(since: date = date.min) -> Iterator[Difference]:
    """A count that is over or short is no fault in the books, since the books record it."""
    for row in stream(_COUNTS, recent.params(since)):
        yield Difference(
            f"Drawer {row.id}",
            f"was counted against {to_text(row.expected)}, but its float and entries come to {to_text(int(row.due))}",
        )
    for row in stream(_STRAY_ENTRIES, recent.params(since)):
        yield Difference(f"Drawer {row.drawer_id}", f"its entry {row.id} does not match a cash movement")
