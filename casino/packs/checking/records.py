"""Checks each day's records against its seal, and copies what the other checks need into scratch tables.

The tables are in a temporary SQLite file, so that a million bets can be joined and sorted in flat memory.
"""

import hashlib
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import product
from operator import itemgetter
from types import NoneType
from typing import Any

import orjson

from casino.packs import contents
from casino.packs.checking.archive import Archive
from casino.packs.checking.faults import Fault, UnreadableError
from casino.seals.format import Section, Statement

BATCH = 2000
MAX_TYPES = 200

_BET = "round:int player:int spot:str stake:int is_test:bool"
_RESULT = "result:str returned:int commission:int"
_CASH = "player:int kind:str amount:int is_test:bool"
_CARDS = "rules:int cards:str winner:str natural:bool player_pair:bool banker_pair:bool"
_FIELDS = {
    # Figures and odds are JSON inside a string.
    "closing": "figures:str",
    "rules": "style:str commission:str odds:str",
    "entry": "at:str player:int sequence:int kind:str book:str amount:int balance_after:int is_test:bool "
    "bet:int? correction:int? cash:int? reverses:int?",
    "round_settled": _CARDS,
    "round_corrected": f"round:int previous_cards:str {_CARDS}",
    "round_voided": "settled_day:str?",
    "bet_placed": _BET,
    "bet_settled": f"{_BET} placed_day:str {_RESULT}",
    "bet_voided": f"{_BET} placed_day:str settled_day:str? taken_back:bool {_RESULT}",
    "bet_corrected": f"bet:int correction:int {_BET} previous_returned:int previous_commission:int {_RESULT}",
    "cash_requested": _CASH,
    "cash_decided": f"{_CASH} status:str tender:str",
    "transfer": "partner:int player:int cash:int direction:str amount:int is_test:bool",
    "partner_player": "partner:int partner_name:str",
}
"""The types of record that the other checks read, with the fields that they need. `?` allows null."""
_TYPES = {"int": int, "str": str, "bool": bool}


class _Table:
    def __init__(self, name: str) -> None:
        kinds = dict(field.split(":") for field in f"day:str id:int {_FIELDS[name]}".split())
        self.columns = ", ".join(f'"{field}"' for field in kinds)
        self.insert = f"INSERT INTO {name} VALUES ({', '.join('?' * len(kinds))})"
        self._pick = itemgetter(*kinds)
        allowed = (
            [_TYPES[kind[:-1]], NoneType] if "?" in kind else [_TYPES[kind]] for kind in kinds.values()
        )
        self._shapes = set(product(*allowed))

    def row(self, record: dict[str, Any]) -> tuple[Any, ...]:
        values: tuple[Any, ...] = self._pick(record)
        if tuple(map(type, values)) not in self._shapes:
            raise TypeError
        return values


_TABLES = {name: _Table(name) for name in _FIELDS}


def scratch() -> sqlite3.Connection:
    db = sqlite3.connect("")  # A file with no name, which is gone when the process ends.
    db.row_factory = sqlite3.Row
    db.executescript("PRAGMA journal_mode = OFF; PRAGMA temp_store = FILE; PRAGMA cache_size = -32000")
    for name, table in _TABLES.items():
        db.execute(f"CREATE TABLE {name} ({table.columns})")
    return db


def load(db: sqlite3.Connection, archive: Archive, seal: Statement) -> Iterator[Fault]:
    name, day = contents.records(seal.day), str(seal.day)
    hashes: dict[str, Any] = defaultdict(hashlib.sha256)
    counts: Counter[str] = Counter()
    waiting: dict[str, list[tuple[Any, ...]]] = defaultdict(list)
    for number, line in enumerate(archive.lines(name), 1):
        try:
            record = orjson.loads(line)
            kind = record["type"]
            if not isinstance(kind, str) or len(kind) > 100 or len(counts) > MAX_TYPES:
                raise TypeError
            if record["day"] != day and not (seal.previous is None and record["day"] < day):
                raise UnreadableError(f"{name}, line {number}", "is dated on another day")
            if kind in _TABLES:
                waiting[kind].append(_TABLES[kind].row(record))
        except (KeyError, TypeError, ValueError):
            raise UnreadableError(f"{name}, line {number}", "is not a well-formed record") from None
        hashes[kind].update(line)
        counts[kind] += 1
        # Long lines must not pile up in memory.
        if number % BATCH == 0 or len(line) > BATCH:
            _store(db, waiting)
    _store(db, waiting)
    for kind in sorted({*counts, *seal.sections}):
        sealed = seal.sections.get(kind)
        if sealed != Section(counts[kind], hashes[kind].hexdigest()):
            numbers = f"{counts[kind]:,} here, {sealed.records if sealed else 0:,} sealed"
            yield Fault(name, f"its {kind} records are not those that were sealed for {day} ({numbers})")


def index(db: sqlite3.Connection) -> None:
    for name in (
        "round_settled",
        "round_corrected",
        "round_voided",
        "bet_placed",
        "bet_settled",
        "bet_voided",
    ):
        db.execute(f"CREATE INDEX {name}_id ON {name} (id)")
    db.execute("CREATE INDEX bet_corrected_bet ON bet_corrected (bet, correction)")
    db.execute("CREATE INDEX rules_id ON rules (id, day)")


def _store(db: sqlite3.Connection, waiting: dict[str, list[tuple[Any, ...]]]) -> None:
    for kind, rows in waiting.items():
        db.executemany(_TABLES[kind].insert, rows)
    waiting.clear()
