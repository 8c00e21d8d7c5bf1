"""Finance's reports of a closed period, each against the independent model."""

import csv
import io
from collections import Counter
from datetime import timedelta
from decimal import Decimal

from django.core.management import call_command

from accounts.calendar import days
from accounts.models import User
from casino.journal import statements
from casino.reports import jobs
from casino.reports.kinds import KINDS
from casino.reports.layout import Totals
from casino.reports.models import Report
from casino.reports.writers import WRITERS
from tests.casino.books.model import GROUPINGS
from tests.casino.packs import support as packs
from tests.support import hledger

FIGURES = "turnover valid_turnover returned commission house_win theoretical_win variance tax".split()  # noqa: SIM905


def rows(kind, first, last, **more):
    return list(KINDS[kind].rows(Report(kind=kind, first_day=first, last_day=last, **more)))


def nonzero(amounts):
    return {key: amount for key, amount in amounts.items() if amount}


def compare_revenue(books, first, last):
    usernames = dict(User.objects.values_list("pk", "username"))
    for by in GROUPINGS:
        due = {
            (usernames[group] if by == "player" else str(group or f"(no {by})"), name): amount
            for (group, name), amount in books.revenue(by, first, last).items()
        }
        shown = rows("revenue", first, last, group_by=by)
        assert nonzero({(row["group"], name): row[name] for row in shown for name in FIGURES}) == nonzero(
            due
        ), by


def compare_journal(books, first, last, folder):
    """hledger reads the CSV. An entry that did not balance would leave it a further account."""
    kind, file = KINDS["journal"], folder / "journal.csv"
    report = Report(kind="journal", first_day=first, last_day=last)
    WRITERS["csv"](file, report, kind, kind.rows(report), Totals(kind, report))
    period = ["--begin", str(first), "--end", str(last + timedelta(days=1))]
    due = {(name, str(day)): amount for day in books.past for name, amount in books.accounts(day).items()}
    assert hledger.balances(file, "--daily", "--historical", "not:clearing", *period) == nonzero(due)
    assert hledger.balances(file, "clearing") == {}

    since = first + (last - first) / 2
    for column, day in [("opening", since - timedelta(days=1)), ("closing", last)]:
        found = Counter()
        for row in rows("trial_balance", since, last):
            found[row["account"]] += row[column]
        assert nonzero(found) == nonzero(books.accounts(day)), column


def compare_statements(books, first, last):
    for day in (first + timedelta(later) for later in range(0, (last - first).days, 3)):
        period = day, min(day + timedelta(days=4), last)
        shown = {
            (row["partner"], name): row[name]
            for row in rows("partners", *period)
            for name in statements.FIGURES
        }
        assert nonzero(shown) == nonzero(books.statements(*period)), period


def compare_detail(books, first, last):
    """Real play and cash, day by day."""

    def by_day(found, **columns):
        sums = Counter()
        for row in found:
            if not row["test_player"]:
                sums.update({(row["gaming_day"], name): row[column] for name, column in columns.items()})
        return nonzero(sums)

    revenue = books.revenue("day", first, last)
    same = {name: name for name in ("valid_turnover", "returned", "commission", "house_win")}
    due = nonzero({key: amount for key, amount in revenue.items() if key[1] in ("turnover", *same)})
    assert by_day(rows("bets", first, last), turnover="stake", **same) == due
    assert by_day(rows("sessions", first, last), turnover="staked", **same) == due
    flows = {name: name for name in ("deposits", "paid_withdrawals", "adjustments")}
    due = {(day, name): figures["real"][name] for day, figures in books.past.items() for name in flows}
    assert by_day(rows("cash", first, last), **flows) == nonzero(due)


def compare_pack(books, first, last, folder):
    """It verifies with the casino's key, and its own entries and journal give the model's balances."""
    report = Report(
        kind="pack", first_day=first, last_day=last, format="zip", file="pack", made_at=days.now()
    )
    kind, file = KINDS["pack"], folder / "pack.zip"
    jobs.scratch(report).mkdir(parents=True)
    WRITERS["zip"](file, report, kind, kind.rows(report), Totals(kind, report))
    call_command("verify_pack", str(file), "--key", packs.public_key(), stdout=io.StringIO())

    files, due = packs.unzip(file.read_bytes()), books.accounts(last)
    entries = csv.DictReader(io.StringIO(files["entries.csv"].decode()))
    in_wallets = sum(Decimal(row["amount"]) for row in entries if row["test_player"] == "no")
    assert in_wallets * 100 == -due["player_liability"]
    (folder / "packed.csv").write_bytes(files["journal.csv"])
    assert hledger.balances(folder / "packed.csv") == nonzero({(name, "balance"): due[name] for name in due})
