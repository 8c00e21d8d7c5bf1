"""Adds the sealed records up, and checks each day's closing figures against the sums.

The sums go into the table `figure`, by day, player and name, and for play by spot too.
"""

import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date

import orjson

from casino.packs import contents
from casino.packs.checking.amounts import Amounts
from casino.packs.checking.faults import Fault, UnreadableError

_SUMS = {
    "bet_placed": {"open_stakes": "stake"},
    "bet_settled": {
        "open_stakes": "-stake",
        "turnover": "stake",
        "returned": "returned",
        "commission": "commission",
        "house_win": "stake - returned",
    },
    "bet_corrected": {
        "returned": "returned - previous_returned",
        "commission": "commission - previous_commission",
        "house_win": "previous_returned - returned",
        "corrections": "returned - previous_returned",
    },
    "bet_voided WHERE settled_day IS NULL": {"open_stakes": "-stake"},
    "bet_voided WHERE settled_day IS NOT NULL": {
        "turnover": "-stake",
        "returned": "-returned",
        "commission": "-commission",
        "house_win": "returned - stake",
    },
    "bet_voided WHERE NOT taken_back": {"voided_stakes": "stake", "voided_returns": "returned"},
    "cash_requested WHERE kind = 'withdrawal'": {"held": "amount"},
    "cash_decided WHERE kind = 'withdrawal'": {
        "held": "-amount",
        "paid_withdrawals": "amount * (status = 'done')",
    },
    "cash_decided WHERE status = 'done'": {
        "deposits": "amount * (kind = 'deposit')",
        "adjustments": "amount * (kind = 'adjustment')",
    },
    "cash_decided WHERE status = 'done' AND tender = 'partner'": {
        "transfers_in": "amount * (kind = 'deposit')",
        "transfers_out": "amount * (kind = 'withdrawal')",
    },
    "entry": {
        "wallets": "amount",
        "withdrawals": "-amount * (kind IN ('withdrawal', 'release'))",
        "stakes": "-amount * (kind = 'stake')",
        "returns": "amount * (kind = 'payout')",
        "reversals": "amount * (kind = 'reversal')",
    },
}
"""For each sort of record, what one adds to each figure. `wallets`, `open_stakes` and `held` are changes."""

_HOLDINGS = {"wallets": "wallets", "open_stakes": "open_stakes", "held_withdrawals": "held"}
_FLOWS = ("deposits", "paid_withdrawals", "adjustments", "house_win")


def add_up(db: sqlite3.Connection) -> None:
    db.execute("CREATE TABLE figure (day, player, is_test, spot, name, amount)")
    for source, sums in _SUMS.items():
        spot = "spot" if source.startswith("bet_") else "NULL"
        columns = ", ".join(f"sum({value}) AS {name}" for name, value in sums.items())
        db.execute(
            f"CREATE TABLE sums AS SELECT day, player, is_test, {spot} AS spot, {columns} "
            f"FROM {source} GROUP BY 1, 2, 3, 4"
        )
        for name in sums:
            db.execute(
                f"INSERT INTO figure SELECT day, player, is_test, spot, '{name}', {name} FROM sums WHERE {name}"
            )
        db.execute("DROP TABLE sums")
    db.execute("CREATE INDEX figure_name ON figure (name, day)")


def of_days(
    db: sqlite3.Connection, first: date, last: date, is_test: bool, names: Sequence[str]
) -> Counter[str]:
    query = "SELECT sum(amount) FROM figure WHERE name = ? AND day BETWEEN ? AND ? AND is_test = ?"
    return Counter(
        {name: db.execute(query, [name, str(first), str(last), is_test]).fetchone()[0] or 0 for name in names}
    )


def opening(db: sqlite3.Connection, is_test: bool) -> dict[str, int]:
    query = "SELECT sum(wallets), sum(open_stakes), sum(held) FROM opening WHERE is_test = ?"
    return {
        name: sum or 0 for name, sum in zip(_HOLDINGS, db.execute(query, [is_test]).fetchone(), strict=True)
    }


def check_closings(db: sqlite3.Connection, days: Sequence[date], amounts: Amounts) -> Iterator[Fault]:
    """Each day starts from the sealed figures of the day before, so that one fault is not named on every later day."""
    for is_test, whose in [(False, ""), (True, "test players' ")]:
        owed, source = opening(db, is_test), contents.PLAYERS
        for day in days:
            sealed, sums = (
                _sealed(db, day, is_test),
                of_days(db, day, day, is_test, [*_HOLDINGS.values(), *_FLOWS]),
            )
            for name, amount in owed.items():
                if amount != (start := sealed[f"opening {name}"]):
                    problem = (
                        f"gives {whose}{name} of {amounts.text(amount)}, but {day} was sealed as opening with"
                    )
                    yield Fault(source, f"{problem} {amounts.text(start)}")
            due = {
                f"closing {name}": sealed[f"opening {name}"] + sums[key] for name, key in _HOLDINGS.items()
            }
            for name, amount in (due | {name: sums[name] for name in _FLOWS}).items():
                if amount != sealed[name]:
                    problem = f"{whose}{name} is {amounts.text(sealed[name])}, but the records add up to"
                    yield Fault(f"The closing of {day}", f"{problem} {amounts.text(amount)}")
            owed, source = {name: sealed[f"closing {name}"] for name in _HOLDINGS}, f"The closing of {day}"


def _sealed(db: sqlite3.Connection, day: date, is_test: bool) -> dict[str, int]:
    try:
        ((text,),) = db.execute("SELECT figures FROM closing WHERE day = ? LIMIT 2", [str(day)])
        given = orjson.loads(text)["test" if is_test else "real"]
        figures = {name: given[name] for name in _FLOWS}
        figures |= {f"{end} {name}": given[end][name] for end in ("opening", "closing") for name in _HOLDINGS}
        if not all(type(amount) is int for amount in figures.values()):
            raise TypeError
    except (KeyError, TypeError, ValueError):
        raise UnreadableError(
            contents.records(day), "lacks one readable record of the day's closing"
        ) from None
    return figures
