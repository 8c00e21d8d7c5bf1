"""A wallet's entries over a range of gaming days, between its opening and closing balances."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.conf import settings
from django.db import connection
from django.db.models import QuerySet
from django.utils.timezone import localtime

from accounts.calendar import days
from accounts.core import money, paging, rights
from accounts.core.csv_cells import csv_lines, inert
from accounts.core.filters import DayRange
from accounts.core.refusals import Code, Refusal
from accounts.ledger import descriptions
from accounts.models import Entry, User, Wallet

COLUMNS = ("entry", "gaming_day", "time", "kind", "description", "amount", "balance", "currency")
ROWS_PER_READ = 2000

# A wallet's entries are numbered without gaps, in order of time. So halving finds a day's last one in about twenty
# look-ups, where an index by wallet and day would add 160 bytes to every round. If the clock is set back across a
# cut-off before that day has closed, the entries of those seconds can be listed under the neighbouring day.
_LAST_ENTRY = """
    WITH RECURSIVE search (early, late) AS (
        SELECT 0::bigint, last_sequence + 1 FROM accounts_wallet WHERE player_id = %(wallet)s
        UNION ALL
        SELECT CASE WHEN is_early THEN sequence ELSE early END, CASE WHEN is_early THEN late ELSE sequence END
        FROM search, LATERAL (
            SELECT sequence, gaming_day < %(day)s::date + %(more)s::int AS is_early FROM accounts_entry
            WHERE wallet_id = %(wallet)s AND sequence = (early + late) / 2 LIMIT 1
        ) middle
        WHERE late - early > 1
    )
    SELECT sequence, balance_after FROM accounts_entry
    WHERE wallet_id = %(wallet)s AND sequence = (SELECT max(early) FROM search)
"""


@dataclass(frozen=True)
class Statement:
    player_id: int
    date_from: date
    date_to: date
    opening: int
    closing: int
    sequences: range
    """The entries' numbers. They are fixed when the balances are read, so later play cannot spoil the sum."""

    @property
    def change(self) -> int:
        return self.closing - self.opening

    @property
    def entries(self) -> QuerySet[Entry]:
        return Entry.objects.filter(
            wallet_id=self.player_id, sequence__gte=self.sequences.start, sequence__lt=self.sequences.stop
        ).order_by("sequence")

    @property
    def filename(self) -> str:
        return f"statement-{self.player_id}-{self.date_from}-to-{self.date_to}.csv"


def of(reader: User, player_id: int, date_from: date | None = None, date_to: date | None = None) -> Statement:
    """A player may read their own, and staff who see the ledger anyone's. By default, the month so far."""
    if reader.pk == player_id:
        rights.require_player(reader)
    else:
        rights.require(reader, "accounts.view_entry")
        if not Wallet.objects.filter(pk=player_id).exists():
            raise Refusal(Code.NOT_FOUND, "There is no such player.")
    date_to = date_to or max(days.today(), date_from or date.min)
    date_from = date_from or date_to.replace(day=1)
    if date_from > date_to:
        raise Refusal(Code.INVALID, "The last day is before the first.", field="to")
    before, opening = last_entry_before(player_id, date_from)
    last, closing = last_entry_by(player_id, date_to)
    return Statement(player_id, date_from, date_to, opening, closing, range(before + 1, last + 1))


def last_entry_by(player_id: int, day: date) -> tuple[int, int]:
    """The number of the wallet's last entry up to the end of a gaming day, and its balance. Zeros if it has none."""
    return _last_entry(player_id, day, 1)


def last_entry_before(player_id: int, day: date) -> tuple[int, int]:
    return _last_entry(player_id, day, 0)


def _last_entry(player_id: int, day: date, more_days: int) -> tuple[int, int]:
    with connection.cursor() as cursor:
        cursor.execute(_LAST_ENTRY, {"wallet": player_id, "day": day, "more": more_days})
        return cursor.fetchone() or (0, 0)


def page_context(reader: User, player_id: int, query: Mapping[str, Any], size: int) -> dict[str, Any]:
    """For wallet/_statement.html, on the site and in admin. If the days are wrong, it holds only their form."""
    form = DayRange(query)
    if not form.is_valid():
        return {"form": form}
    found = of(reader, player_id, **form.cleaned_data)
    page = paging.page(found.entries, "sequence", query, size)
    descriptions.describe(page.rows)
    return {
        "form": DayRange(initial={"date_from": found.date_from, "date_to": found.date_to}),
        "statement": found,
        "page": page,
        "day_start": settings.CASINO_DAY_START,
    }


def as_csv(statement: Statement) -> Iterator[str]:
    """Yield the file in pieces. Each is a query of its own, so a slow download keeps no transaction open."""
    # As in reports: Excel garbles other letters without a byte order mark, and some programs trip on one.
    mark = "\ufeff" if statement.entries.filter(memo__regex=r"[^\x01-\x7f]").exists() else ""
    yield mark + csv_lines([COLUMNS, _balance_row("opening", statement.date_from, statement.opening)])
    for start in statement.sequences[::ROWS_PER_READ]:
        entries = statement.entries.filter(sequence__gte=start, sequence__lt=start + ROWS_PER_READ)
        yield csv_lines(map(_entry_row, entries))
    yield csv_lines([_balance_row("closing", statement.date_to, statement.closing)])


def _balance_row(kind: str, day: date, balance: int) -> tuple[object, ...]:
    description = f"{kind.title()} balance"  # not translated: programs read this file
    return "", day, "", kind, description, "", money.to_text(balance), settings.CASINO_CURRENCY


def _entry_row(entry: Entry) -> tuple[object, ...]:
    return (
        entry.sequence,
        entry.gaming_day,
        localtime(entry.created_at).isoformat(timespec="seconds"),
        entry.kind,
        inert(entry.memo),
        money.to_text(entry.amount),
        money.to_text(entry.balance_after),
        settings.CASINO_CURRENCY,
    )
