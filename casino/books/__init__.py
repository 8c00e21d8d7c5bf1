"""Each day's figures, closing the day, and the checks that the books are right."""

from accounts.core.sql.snapshots import snapshot
from casino.books.daily import Figures, Holdings, MoneyFlow, every_day, figures
from casino.books.differences import Difference
from casino.books.reconciliation import reconcile

__all__ = ["Difference", "Figures", "Holdings", "MoneyFlow", "every_day", "figures", "reconcile", "snapshot"]
