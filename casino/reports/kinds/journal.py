"""The journal: a row for each line of each day's balanced entries, for an accounting system."""

from collections.abc import Generator
from datetime import date

from django.conf import settings

from casino.journal import codes, period
from casino.journal.chart import AnyAccount
from casino.reports.layout import CURRENCY, TEST_PLAYER, Column, Kind, Row, Type, amount
from casino.reports.models import Report
from casino.revenue import tax

LINES_IN_A_USUAL_DAY = 15

ACCOUNT = Column("account", Type.TEXT, "The casino's name for the account, which never changes.")
SUBACCOUNT = Column(
    "subaccount",
    Type.TEXT,
    "For cage: bank, card or other. For adjustments: opening_balances. "
    "For partner_receivable: the partner's name. Otherwise empty.",
)
COLUMNS = [
    Column("gaming_day", Type.DAY, "The day to post it on."),
    Column(
        "entry", Type.TEXT, "The entry's reference. Its lines share it, and their debits equal their credits."
    ),
    ACCOUNT,
    Column("code", Type.TEXT, "The code that finance had given the account on that day."),
    amount("debit", "Zero on a line that is a credit. Never negative."),
    amount("credit", "Zero on a line that is a debit. Never negative."),
    Column("description", Type.TEXT, "What the entry records.", is_prose=True),
    CURRENCY,
    SUBACCOUNT,
    TEST_PLAYER,
]


def account_cells(account: AnyAccount, history: codes.History, day: date) -> Row:
    return {
        "account": account.main.value,
        "subaccount": account.subaccount or None,
        "code": history.code(account, day),
        "currency": settings.CASINO_CURRENCY,
        "test_player": False,
    }


def rows(report: Report) -> Generator[Row, None, None]:
    history = codes.History()
    # One player's part must not pass for the day's whole entry.
    whose = f"-P{report.player_id}" if report.player_id else ""
    for day, entry in period.journal(report.first_day, report.last_day, report.player_id):
        for account, change in entry.lines.items():
            yield {
                "gaming_day": day,
                "entry": f"J{day:%Y%m%d}-{entry.number:02}{whose}",
                "debit": max(change, 0),
                "credit": max(-change, 0),
                "description": entry.description,
                **account_cells(account, history, day),
            }


def expected_rows(report: Report) -> int:
    return LINES_IN_A_USUAL_DAY * ((report.last_day - report.first_day).days + 1)


def caveats(first: date, last: date) -> dict[str, str]:
    return {"Gaming tax": tax.caveat(first, last), "Account codes": codes.History().caveat(first, last)}


KIND = Kind("journal", "Journal", COLUMNS, rows, expected_rows, by_table=False, daily=False, caveats=caveats)
