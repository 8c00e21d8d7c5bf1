"""Checks partners' transfers, their statements and their accounts in the journal against the sealed records."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from casino.packs import contents
from casino.packs.checking.amounts import Amounts
from casino.packs.checking.archive import Archive
from casino.packs.checking.faults import Fault
from casino.packs.checking.reports import differs, few_rows

FILE = contents.report("partners")
_ACCOUNT = "partner_receivable"
_FLOWS = ("transfers_in", "transfers_out", "adjustments", "turnover", "returned", "house_win")
_ENDS = {"balances": "wallets", "open_stakes": "open_stakes"}
"""What a statement gives at each end of the period, with the figure that is its change."""
_COLUMNS = (
    *_FLOWS,
    "net_transfers",
    *(f"{end}_{name}" for end in ("opening", "closing") for name in ("owed", *_ENDS)),
)

_UNMATCHED = """
    SELECT day, cash FROM (
        SELECT day, cash, player, direction, amount, is_test, partner, 1 AS side FROM transfer
        UNION ALL
        SELECT day, id, player, CASE kind WHEN 'deposit' THEN 'in' WHEN 'withdrawal' THEN 'out' END, amount, is_test,
            partner, -1
        FROM cash_decided LEFT JOIN (SELECT day, id AS player, partner FROM partner_player) USING (day, player)
        WHERE tender = 'partner' AND status = 'done'
    ) GROUP BY day, cash, player, direction, amount, is_test, partner HAVING sum(side) <> 0
"""
_FIGURES = """
    SELECT partner, day, name, sum(amount)
    FROM figure JOIN (SELECT DISTINCT id AS player, partner FROM partner_player) USING (player)
    WHERE NOT is_test AND day IS NOT NULL GROUP BY partner, day, name
"""


def check_transfers(db: sqlite3.Connection) -> Iterator[Fault]:
    for day, cash in db.execute(f"SELECT DISTINCT * FROM ({_UNMATCHED})"):
        yield Fault(f"Cash movement {cash}, {day}", "does not match one transfer by its player's partner")


def check_statements(db: sqlite3.Connection, archive: Archive, amounts: Amounts) -> Iterator[Fault]:
    """Of the opening and closing amounts, only the change is sealed for each partner."""
    stated: dict[str, Counter[str]] = defaultdict(Counter)
    names: dict[str, str] = {}
    for (partner, name), cells in few_rows(archive, FILE, "partner_id partner", " ".join(_COLUMNS), amounts):
        stated[partner].update(dict(zip(_COLUMNS, cells, strict=True)))
        names[partner] = name
    for number, name in db.execute("SELECT DISTINCT partner, partner_name FROM partner_player"):
        if names.setdefault(str(number), name) not in (name, f"'{name}"):
            yield Fault(f"{FILE}, partner {number}", "is not under the name that was sealed")
    sealed: dict[str, Counter[str]] = defaultdict(Counter)
    net: Counter[tuple[str, str]] = Counter()
    for number, day, figure, amount in db.execute(_FIGURES):
        sealed[str(number)][figure] += amount
        net[day, names[str(number)]] += amount * {"transfers_in": 1, "transfers_out": -1}.get(figure, 0)
    for partner, name in names.items():
        said, sums = stated[partner], sealed[partner]
        due = {column: sums[column] for column in _FLOWS}
        due["net_transfers"] = sums["transfers_in"] - sums["transfers_out"]
        due["closing_owed"] = said["opening_owed"] + due["net_transfers"]
        due |= {f"closing_{end}": said[f"opening_{end}"] + sums[change] for end, change in _ENDS.items()}
        for column, right in due.items():
            if said[column] != right:
                yield differs(f"{FILE}, {name}", column, amounts.text(said[column]), amounts.text(right))
    yield from _check_journal(archive, net, amounts)
    yield from _check_trial_balance(archive, {names[each]: stated[each] for each in names}, amounts)


def _check_journal(archive: Archive, due: Counter[tuple[str, str]], amounts: Amounts) -> Iterator[Fault]:
    file, posted = contents.report("journal"), Counter[tuple[str, str]]()
    for (day, account, name), (debit, credit) in few_rows(
        archive, file, "gaming_day account subaccount", "debit credit", amounts
    ):
        if account == _ACCOUNT:
            posted[day, name] += debit - credit
    for day, name in sorted({*posted, *due}):
        if posted[day, name] != due[day, name]:
            yield differs(
                f"{file}, {day}",
                f"{_ACCOUNT} of {name}",
                amounts.text(posted[day, name]),
                amounts.text(due[day, name]),
            )


def _check_trial_balance(
    archive: Archive, stated: Mapping[str, Counter[str]], amounts: Amounts
) -> Iterator[Fault]:
    file = contents.report("trial_balance")
    owed = {
        name: ends
        for (account, name), ends in few_rows(archive, file, "account subaccount", "opening closing", amounts)
        if account == _ACCOUNT
    }
    for name in sorted({*owed, *stated}):
        said = stated.get(name, Counter())
        if owed.get(name, [0, 0]) != [said["opening_owed"], said["closing_owed"]]:
            yield Fault(f"{FILE}, {name}", f"what is owed differs from {_ACCOUNT} in {file}")
