"""What the kinds of report share: parts of their queries, and the slugs that tables had on past days."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing
from datetime import date
from typing import Any

from django.db.models import Max
from psycopg.rows import dict_row

from accounts.calendar import days
from accounts.core.sql.snapshots import stream
from accounts.models import AuditEvent, Entry, Wallet
from baccarat.models import Table
from baccarat.records import theoretical_win
from casino.reports.layout import Column, Row, Type, amount
from casino.reports.models import Report

AT_TABLE = "(%(table)s::bigint IS NULL OR table_id = %(table)s)"
OF_PLAYER = "(%(player)s::bigint IS NULL OR player_id = %(player)s)"

CARRIED_BETS = """
    SELECT player_id, is_test, stake, placed_day, coalesce(settled_day, voided_day) AS decided_day
    FROM baccarat_bet
    WHERE (settled_day IS NULL OR settled_day > placed_day) AND placed_day <= %(last)s
        AND coalesce(settled_day, voided_day, 'infinity') > placed_day
"""
"""The bets that were open at some cut-off, or are now."""

PARTNER = Column("partner", Type.TEXT, "The partner whose player this is. Empty for the house's own.")
PARTNER_NAME = "(SELECT name FROM partners_partner WHERE id = person.partner_id) AS partner"
"""For a query that calls the player's user `person`."""
TRANSFERS = [
    amount("transfers_in", "The part of deposits that a partner transferred in."),
    amount("transfers_out", "The part of withdrawals that a partner transferred out."),
]

CAUSE = Column("cause", Type.TEXT, "What made a correction row: void, or corrected_cards.")

THEORETICAL_WIN = amount(
    "theoretical_win",
    "Stakes times their exact fresh-shoe house edge, rounded half-even per row. "
    "The total is the exact sum, rounded once.",
    exact_in="exact_theoretical_win",
)
VALID_TURNOVER = amount(
    "valid_turnover",
    "Stakes less pushes. Of one player's Banker and Player in a round, only the difference counts.",
)


def theoretical_win_cells(stakes: theoretical_win.Stakes) -> Row:
    exact = theoretical_win.exact(stakes)
    return {THEORETICAL_WIN.name: round(exact), THEORETICAL_WIN.exact_in: exact}


def fetch(sql: str, report: Report, **params: Any) -> AbstractContextManager[Iterator[dict[str, Any]]]:
    """A query's rows, for a `with` block. The query may use the report's first, last, table and player."""
    scope = {
        "first": report.first_day,
        "last": report.last_day,
        "table": report.table_id,
        "player": report.player_id,
    }
    return closing(stream(sql, scope | params, dict_row))


def first_day(report: Report) -> date:
    return report.first_day


def last_day_begun(report: Report) -> date:
    """A day still to come has no balances. Entries count too, in case the clock was set back."""
    if not report.provisional:
        return report.last_day
    today = days.day_of(report.made_at or days.now())
    latest = Entry.objects.aggregate(day=Max("gaming_day"))["day"]
    return min(report.last_day, max(today, latest or today))


def wallet_count(report: Report) -> int:
    return 1 if report.player_id else Wallet.objects.count()


class Slugs:
    """Each table's slug at the end of any day, from the audit log, so that renaming changes no closed day."""

    def __init__(self) -> None:
        self.present = dict(Table.objects.values_list("pk", "slug"))
        self.former: dict[int, list[tuple[date, str]]] = defaultdict(list)
        renamings = AuditEvent.objects.filter(action="table_changed", before__has_key="slug")
        for event in renamings.order_by("pk"):
            self.former[int(event.subject_id)].append((event.gaming_day, event.before["slug"]))

    def on(self, day: date, table_id: int) -> str:
        return next((slug for until, slug in self.former[table_id] if until > day), self.present[table_id])
