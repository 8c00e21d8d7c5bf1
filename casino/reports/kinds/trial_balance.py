"""The trial balance: what each account should hold once every day's journal has been posted."""

from collections import Counter
from collections.abc import Generator
from datetime import date

from casino.journal import chart, codes, period
from casino.journal.chart import Account, AnyAccount
from casino.reports.kinds.journal import ACCOUNT, SUBACCOUNT, account_cells
from casino.reports.layout import CURRENCY, TEST_PLAYER, Column, Kind, Row, Type, amount
from casino.reports.models import Report
from casino.revenue import tax

COLUMNS = [
    ACCOUNT,
    SUBACCOUNT,
    Column("code", Type.TEXT, "The account's code on the period's last day."),
    amount("opening", "All earlier days' debits less their credits. A credit balance is negative."),
    amount("debit", "The period's debits in the journal."),
    amount("credit", "The period's credits in the journal."),
    amount("closing", "opening + debit − credit. The accounts add up to zero."),
    CURRENCY,
    TEST_PLAYER,
]


def rows(report: Report) -> Generator[Row, None, None]:
    opening, debit, credit = Counter[AnyAccount](), Counter[AnyAccount](), Counter[AnyAccount]()
    for day, entry in period.journal(date.min, report.last_day, report.player_id):
        for account, change in entry.lines.items():
            if day < report.first_day:
                opening[account] += change
            else:
                (debit if change > 0 else credit)[account] += abs(change)
    history = codes.History()
    for account in chart.accounts():
        sums = {"opening": opening[account], "debit": debit[account], "credit": credit[account]}
        # Only its subaccounts are ever posted to, so a house with no partners has no such row.
        always_shown = not account.subaccount and account is not Account.PARTNER_RECEIVABLE
        if always_shown or any(sums.values()):
            closing = opening[account] + debit[account] - credit[account]
            yield {**account_cells(account, history, report.last_day), **sums, "closing": closing}


def caveats(first: date, last: date) -> dict[str, str]:
    """The balances take in every earlier day, but the codes are those of the last."""
    return {"Gaming tax": tax.caveat(last=last), "Account codes": codes.History().caveat(last, last)}


KIND = Kind(
    "trial_balance",
    "Trial balance",
    COLUMNS,
    rows,
    lambda _: len(Account),
    by_table=False,
    daily=False,
    caveats=caveats,
)
