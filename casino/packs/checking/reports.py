"""Checks the amounts in the pack's reports against the sums of the sealed records."""

import sqlite3
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

from casino.packs import contents
from casino.packs.checking import totals
from casino.packs.checking.amounts import Amounts
from casino.packs.checking.archive import Archive
from casino.packs.checking.faults import Fault, UnreadableError
from casino.packs.checking.ledger import flag

SUMS_IN_MEMORY = 20_000
MAX_KEY = 200


class Layout(NamedTuple):
    keys: Mapping[str, str]
    """The columns that the sums are compared by, each with the figure's column that it stands for."""
    sums: Mapping[str, str]
    """Each column of amounts, with the figure that it must add up to."""
    has_test_play: bool = True


def _same(names: str) -> dict[str, str]:
    return {name: name for name in names.split()}


_WHOSE = {"player": "name", "test_player": "is_test"}
_DAILY = {"gaming_day": "day"} | _WHOSE
_PLAY = _same("returned commission house_win")
LAYOUTS = {
    "sessions": Layout(_DAILY, {"staked": "turnover"} | _PLAY),
    "bets": Layout(_DAILY | _same("spot"), {"stake": "turnover"} | _PLAY),
    "tables": Layout({"spot": "spot", "test_player": "is_test"}, _same("turnover") | _PLAY),
    "revenue": Layout({"group": "day"}, _same("turnover") | _PLAY, has_test_play=False),
    "cash": Layout(_WHOSE, _same("deposits withdrawals paid_withdrawals adjustments")),
    "exceptions": Layout(_DAILY, _same("voided_stakes voided_returns adjustments corrections")),
    "wallets": Layout(
        _DAILY,
        _same(
            "opening deposits withdrawals stakes returns reversals adjustments closing house_win corrections"
        )
        | {"open_stakes_change": "open_stakes"},
    ),
    "liability": Layout(
        _WHOSE,
        {"balance": "last_wallets", "open_stakes": "last_open_stakes", "held_withdrawals": "last_held"}
        | _same("liability"),
    ),
}
_ACCOUNTS = {
    "cage": {"deposits": 1, "paid_withdrawals": -1, "transfers_in": -1, "transfers_out": 1},
    "partner_receivable": {"transfers_in": 1, "transfers_out": -1},
    "player_liability": {"wallets": -1},
    "open_stakes": {"open_stakes": -1},
    "pending_withdrawals": {"held": -1},
    "gaming_revenue": {"house_win": -1},
    "adjustments": {"adjustments": 1},
}
"""The figures that make up each account's debits less its credits."""
_OWED_IN = {
    "player_liability": "wallets",
    "open_stakes": "open_stakes",
    "pending_withdrawals": "held_withdrawals",
}
_TAX_ACCOUNTS = {"tax_expense": 1, "tax_payable": -1}

_BALANCES = """
    INSERT INTO figure SELECT day, player, is_test, NULL, side, closing - change * (side = 'opening') FROM (
        SELECT day, player, is_test, sum(change) AS change,
            wallets + sum(sum(change)) OVER (PARTITION BY player, is_test ORDER BY day) AS closing
        FROM (
            SELECT day, player, is_test, 0 AS change FROM opening, period
            UNION ALL SELECT day, player, is_test, amount FROM figure WHERE name = 'wallets'
        ) JOIN opening USING (player, is_test) GROUP BY player, is_test, day
    ), (SELECT 'opening' AS side UNION ALL SELECT 'closing')
"""
_OWED = """
    INSERT INTO figure SELECT NULL, player, is_test, NULL, title, sum(amount) FROM (
        SELECT player, is_test, {0} AS amount FROM opening
        UNION ALL SELECT player, is_test, amount FROM figure WHERE name = '{0}'
    ), (SELECT 'last_{0}' AS title UNION ALL SELECT 'liability') GROUP BY player, is_test, title
"""


def add_balances(db: sqlite3.Connection, days: Sequence[date]) -> None:
    """Each player's balance on each day, and what they were owed at the end."""
    db.execute("CREATE TABLE period (day)")
    db.executemany("INSERT INTO period VALUES (?)", [[str(day)] for day in days])
    db.execute(_BALANCES)
    for holding in ("wallets", "open_stakes", "held"):
        db.execute(_OWED.format(holding))


def check_report(
    db: sqlite3.Connection, archive: Archive, kind: str, amounts: Amounts, knows_partners: bool
) -> Iterator[Fault]:
    name, layout = contents.report(kind), LAYOUTS[kind]
    if knows_partners and kind in ("cash", "wallets"):
        layout = layout._replace(sums={**layout.sums, **_same("transfers_in transfers_out")})
    keys = ", ".join(layout.keys.values())
    db.execute(f"CREATE TABLE stated_{kind} ({keys}, title, stated, due)")
    insert = f"INSERT INTO stated_{kind} VALUES ({'?, ' * len(layout.keys)}?, ?, 0)"
    db.executemany(insert, _stated(archive, name, layout, amounts))
    due = f"""
        INSERT INTO stated_{kind} SELECT {keys}, ?, 0, amount FROM (
            SELECT day, is_test, spot, amount, coalesce(player.name, 'player ' || player) AS name
            FROM figure LEFT JOIN player ON player.id = player WHERE figure.name = ? AND (? OR NOT is_test)
        )
    """
    db.executemany(due, [(column, figure, layout.has_test_play) for column, figure in layout.sums.items()])
    for *key, column, stated, right in db.execute(
        f"SELECT {keys}, title, sum(stated), sum(due) FROM stated_{kind} GROUP BY {keys}, title "
        "HAVING sum(stated) <> sum(due)"
    ):
        which = [part if isinstance(part, str) else "test play" for part in key if part]
        yield differs(", ".join([name, *which]), column, amounts.text(stated), amounts.text(right))


def _stated(archive: Archive, name: str, layout: Layout, amounts: Amounts) -> Iterator[tuple[Any, ...]]:
    sums: dict[tuple[Any, ...], list[int]] = {}
    count, key_names = len(layout.keys), list(layout.keys.values())
    flag_at = key_names.index("is_test") if "is_test" in key_names else None

    def flush() -> Iterator[tuple[Any, ...]]:
        for key, added in sums.items():
            yield from ((*key, column, sum) for column, sum in zip(layout.sums, added, strict=True) if sum)
        sums.clear()

    for line, cells in archive.table(name, [*layout.keys, *layout.sums]):
        try:
            key: list[Any] = [cell[:MAX_KEY] for cell in cells[:count]]
            if flag_at is not None:
                key[flag_at] = flag(key[flag_at])
            added = sums.setdefault(tuple(key), [0] * len(layout.sums))
            for place, cell in enumerate(cells[count:]):
                added[place] += amounts.read(cell)
        except ValueError as error:
            raise UnreadableError(f"{name}, line {line}", str(error)) from None
        if len(sums) >= SUMS_IN_MEMORY:
            yield from flush()
    yield from flush()


def check_journal(db: sqlite3.Connection, archive: Archive, amounts: Amounts) -> Iterator[Fault]:
    """A pack may lack the day on which a tax rate was set, so the tax is compared with the revenue report's."""
    name, entries, posted, due = contents.report("journal"), Counter[str](), Counter[Any](), Counter[Any]()
    for (day, entry, account), (debit, credit) in few_rows(
        archive, name, "gaming_day entry account", "debit credit", amounts
    ):
        entries[entry] += debit - credit
        posted[day, account] += debit - credit
    for entry, difference in entries.items():
        if difference:
            yield Fault(
                f"{name}, entry {entry}", f"its debits and credits differ by {amounts.text(abs(difference))}"
            )
    query = "SELECT day, sum(amount) FROM figure WHERE name = ? AND NOT is_test GROUP BY day"
    for account, parts in _ACCOUNTS.items():
        for figure, sign in parts.items():
            for day, amount in db.execute(query, [figure]):
                due[day, account] += sign * amount
    for (day,), (tax,) in few_rows(archive, contents.report("revenue"), "group", "tax", amounts):
        for account, sign in _TAX_ACCOUNTS.items():
            due[day, account] += sign * tax
    for day, account in sorted({*posted, *due}):
        stated, right = amounts.text(posted[day, account]), amounts.text(due[day, account])
        if stated != right and account in _TAX_ACCOUNTS:
            yield Fault(f"{name}, {day}", f"{account} moves by {stated}, but revenue.csv gives {right}")
        elif stated != right:
            yield differs(f"{name}, {day}", account, stated, right)


def check_trial_balance(db: sqlite3.Connection, archive: Archive, amounts: Amounts) -> Iterator[Fault]:
    """Of the opening balances, only what was owed to players is sealed."""
    name, owed = contents.report("trial_balance"), totals.opening(db, is_test=False)
    columns, stated, due = ("opening", "debit", "credit"), Counter[Any](), Counter[Any]()
    for (account,), (*sums, closing) in few_rows(
        archive, name, "account", "opening debit credit closing", amounts
    ):
        stated.update({(account, column): amount for column, amount in zip(columns, sums, strict=True)})
        if closing != sums[0] + sums[1] - sums[2]:
            yield Fault(f"{name}, {account}", "closing is not opening + debit - credit")
    for (account,), (debit, credit) in few_rows(
        archive, contents.report("journal"), "account", "debit credit", amounts
    ):
        due.update({(account, "debit"): debit, (account, "credit"): credit})
    for account, holding in _OWED_IN.items():
        due[account, "opening"] = -owed[holding]
    for account, column in sorted({*due, *(key for key in stated if key[1] != "opening")}):
        if stated[account, column] != due[account, column]:
            problem = f"{column} is {amounts.text(stated[account, column])}, not {amounts.text(due[account, column])}"
            yield Fault(f"{name}, {account}", problem)
    if sum(amount for (_, column), amount in stated.items() if column == "opening"):
        yield Fault(name, "its opening balances do not add up to zero")


def few_rows(
    archive: Archive, name: str, keys: str, sums: str, amounts: Amounts
) -> Iterator[tuple[list[str], list[int]]]:
    """For a file with a few rows a day, which the caller may keep in memory."""
    count = len(keys.split())
    for line, cells in archive.table(name, f"{keys} {sums}".split()):
        try:
            if line > 5 * SUMS_IN_MEMORY:
                raise ValueError("no such file has so many lines")
            yield [cell[:MAX_KEY] for cell in cells[:count]], [amounts.read(cell) for cell in cells[count:]]
        except ValueError as error:
            raise UnreadableError(f"{name}, line {line}", str(error)) from None


def differs(subject: str, column: str, stated: str, due: str) -> Fault:
    return Fault(subject, f"{column} adds up to {stated}, but the sealed records give {due}")
