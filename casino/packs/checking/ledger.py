"""Checks the sealed entries against their causes, their wallets, and their copy in entries.csv."""

import sqlite3
from collections.abc import Iterator

from casino.packs import contents
from casino.packs.checking.amounts import Amounts
from casino.packs.checking.archive import Archive
from casino.packs.checking.faults import Fault, UnreadableError

_BY_CAUSE = """
    SELECT day, id, sum(due), sum(posted) FROM ({}) GROUP BY id, day, player, is_test HAVING sum(due) <> sum(posted)
"""
_CAUSES = {
    "Bet": """
        SELECT day, id, player, is_test, -stake AS due, 0 AS posted FROM bet_placed
        UNION ALL SELECT day, id, player, is_test, returned, 0 FROM bet_settled
        UNION ALL SELECT day, bet, player, is_test, returned - previous_returned, 0 FROM bet_corrected
        UNION ALL SELECT day, id, player, is_test, stake - returned, 0 FROM bet_voided
        UNION ALL SELECT day, bet, player, is_test, 0, amount FROM entry WHERE bet IS NOT NULL
    """,
    "Cash movement": """
        SELECT day, id, player, is_test, -amount AS due, 0 AS posted FROM cash_requested WHERE kind = 'withdrawal'
        UNION ALL SELECT day, id, player, is_test, amount, 0 FROM cash_decided
            WHERE status = CASE kind WHEN 'withdrawal' THEN 'declined' ELSE 'done' END
        UNION ALL SELECT day, cash, player, is_test, 0, amount FROM entry WHERE bet IS NULL
    """,
}
_BREAKS = """
    SELECT day, id, player, sequence - before AS step, balance_after - amount AS start, stood FROM (
        SELECT day, id, player, sequence, amount, balance_after,
            lag(sequence) OVER wallet AS before, lag(balance_after) OVER wallet AS stood
        FROM entry WINDOW wallet AS (PARTITION BY player ORDER BY sequence)
    ) WHERE stood IS NULL OR step <> 1 OR start <> stood
"""
_AS_IN_CSV = """
    SELECT id, day, at, (SELECT name FROM player WHERE id = entry.player), sequence, kind, book, amount,
        balance_after, bet, correction, cash, reverses, is_test
    FROM entry ORDER BY rowid
"""


def load_players(db: sqlite3.Connection, archive: Archive, amounts: Amounts) -> Iterator[Fault]:
    """Seals know players by id alone, and know only the sum of what they were owed as the period began."""
    db.execute("CREATE TABLE player (id PRIMARY KEY, name UNIQUE)")
    db.execute("CREATE TABLE opening (player, is_test, wallets, open_stakes, held, UNIQUE (player, is_test))")
    for line, (id, name, is_test, *owed) in archive.table(contents.PLAYERS, contents.PLAYER_COLUMNS):
        try:
            player = int(id)
            db.execute(
                "INSERT INTO opening VALUES (?, ?, ?, ?, ?)",
                [player, flag(is_test), *map(amounts.read, owed)],
            )
            if not db.execute("SELECT 1 FROM player WHERE id = ? AND name = ?", [player, name]).fetchone():
                db.execute("INSERT INTO player VALUES (?, ?)", [player, name])
        except (ValueError, OverflowError) as error:
            raise UnreadableError(f"{contents.PLAYERS}, line {line}", str(error)) from None
        except sqlite3.IntegrityError:
            yield Fault(f"{contents.PLAYERS}, line {line}", "repeats an id or a name")


def flag(text: str) -> bool:
    if text not in ("yes", "no"):
        raise ValueError(f"{text[:40]!r} is neither yes nor no")
    return text == "yes"


def check_causes(db: sqlite3.Connection, amounts: Amounts) -> Iterator[Fault]:
    for noun, query in _CAUSES.items():
        for day, id, due, posted in db.execute(_BY_CAUSE.format(query)):
            problem = f"its entries move {amounts.text(posted)}, but should move {amounts.text(due)}"
            yield Fault(f"{noun} {id}, {day}", problem)


def check_wallets(db: sqlite3.Connection, amounts: Amounts) -> Iterator[Fault]:
    for day, id, player, step, start, stood in db.execute(_BREAKS):
        if stood is not None:
            how = (
                f"starts from {amounts.text(start)}, not {amounts.text(stood)}"
                if step == 1
                else "is out of turn"
            )
            yield Fault(f"Entry {id}, {day}", f"does not follow from the last in its wallet: it {how}")
            continue
        (opening,) = db.execute("SELECT sum(wallets) FROM opening WHERE player = ?", [player]).fetchone()
        if opening != start:
            stated = "is missing" if opening is None else f"opens with {amounts.text(opening)}"
            problem = f"player {player} {stated}, but sealed entry {id} starts from {amounts.text(start)}"
            yield Fault(contents.PLAYERS, problem)


def check_copy(db: sqlite3.Connection, archive: Archive, amounts: Amounts, currency: str) -> Iterator[Fault]:
    """Both are in order of day and id, so one missing or added row is one fault."""
    sealed = (_cells(row, amounts, currency) for row in db.execute(_AS_IN_CSV))
    due = next(sealed, None)
    for line, row in archive.table(contents.ENTRIES, contents.ENTRY_COLUMNS):
        if row != due:
            while due and _place(due) < _place(row):
                yield Fault(contents.ENTRIES, f"lacks entry {due[0]} of {due[1]}")
                due = next(sealed, None)
            subject = f"{contents.ENTRIES}, line {line}"
            if due is None or _place(due) != _place(row):
                yield Fault(subject, f"no entry {row[0][:40]} of {row[1][:40]} was sealed in this place")
                continue
            for column, stated, right in zip(contents.ENTRY_COLUMNS, row, due, strict=True):
                if stated != right:
                    problem = (
                        f"has the {column} {stated[:160] or 'empty'}, but was sealed with {right or 'none'}"
                    )
                    yield Fault(subject, f"entry {due[0]} of {due[1]} {problem}")
        due = next(sealed, None)
    while due:
        yield Fault(contents.ENTRIES, f"lacks entry {due[0]} of {due[1]}")
        due = next(sealed, None)


def _place(cells: list[str]) -> tuple[str, int, str]:
    return cells[1], len(cells[0]), cells[0]


def _cells(row: sqlite3.Row, amounts: Amounts, currency: str) -> list[str]:
    id, day, at, name, sequence, kind, book, amount, balance, *causes, is_test = row
    return [
        *(
            str(id),
            day,
            at,
            name or "",
            str(sequence),
            kind,
            book,
            amounts.text(amount),
            amounts.text(balance),
        ),
        *["" if cause is None else str(cause) for cause in causes],
        *(currency, "yes" if is_test else "no"),
    ]
