"""Checks that the daily totals, which limits read, agree with the ledger's entries."""

from collections.abc import Iterator
from datetime import date

from accounts.core.sql.snapshots import stream
from accounts.models.protection import totals_by_day
from casino.books import recent
from casino.books.differences import Difference, owner

# An entry counts on its own day or on that of its stake, so no earlier entry can count in these days.
_ENTRIES = f"(SELECT * FROM accounts_entry WHERE {recent.dated('gaming_day')})"
_OFF = f"""
    SELECT {owner("wallet_id")}, day
    FROM (SELECT * FROM accounts_playerday WHERE {recent.dated("day")}) kept
    FULL JOIN (SELECT * FROM ({totals_by_day(_ENTRIES)}) totals WHERE {recent.dated("day")}) due USING (wallet_id, day)
    WHERE (kept.deposited, kept.staked, kept.returned) IS DISTINCT FROM (due.deposited, due.staked, due.returned)
"""


def check_totals(since: date = date.min) -> Iterator[Difference]:
    for row in stream(_OFF, recent.params(since)):
        yield Difference(f"Wallet of {row.owner}", f"its totals for {row.day} differ from its entries")
