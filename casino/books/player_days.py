"""Checks that the daily totals, which limits read, agree with the ledger's entries."""

from collections.abc import Iterator

from accounts.core.sql.snapshots import stream
from accounts.models.protection import totals_by_day
from casino.books.differences import Difference, owner

_OFF = f"""
    SELECT {owner("wallet_id")}, day
    FROM accounts_playerday kept FULL JOIN ({totals_by_day("accounts_entry")}) due USING (wallet_id, day)
    WHERE (kept.deposited, kept.staked, kept.returned) IS DISTINCT FROM (due.deposited, due.staked, due.returned)
"""


def check_totals() -> Iterator[Difference]:
    for row in stream(_OFF):
        yield Difference(f"Wallet of {row.owner}", f"its totals for {row.day} differ from its entries")
