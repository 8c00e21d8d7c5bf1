"""Reading the sealed facts from the database, in flat memory. The caller holds a snapshot."""

import hmac
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from datetime import date
from itertools import groupby
from typing import Any

from django.conf import settings
from psycopg.rows import dict_row

from accounts.core.sql.snapshots import stream
from casino.seals import format
from casino.seals.facts import TYPES, WITHHELD
from casino.seals.format import Section, Statement

_NOTHING = format.section([])


@dataclass
class Contents:
    """What the database now holds for one day."""

    sections: dict[str, Section] = field(default_factory=dict)
    withheld: Section = _NOTHING

    def blinded(self, salt: bytes) -> str:
        return hmac.new(salt, bytes.fromhex(self.withheld.sha256), "sha256").hexdigest()


def lines(statement: Statement, name: str) -> Iterator[bytes]:
    """The records of one of a seal's sections as they now stand, in the form and order in which they are hashed."""
    if name == WITHHELD:
        raise ValueError("These records never leave the database.")
    first = statement.day if statement.previous else date.min
    with closing(_records(statement.format, name, first, statement.day)) as records:
        yield from map(format.line, records)


def contents(version: int, first: date, last: date, *, opens_chain: bool) -> Mapping[date, Contents]:
    """Each day's hashes, from one pass over each type. The day that opens the chain takes in all before it."""
    found = {date.fromordinal(day): Contents() for day in range(first.toordinal(), last.toordinal() + 1)}
    for name in TYPES[version]:
        records = _records(version, name, date.min if opens_chain else first, last)
        for day, group in groupby(records, lambda record: max(record["day"], first)):
            section = format.section(map(format.line, group))
            if name == WITHHELD:
                found[day].withheld = section
            else:
                found[day].sections[name] = section
    return found


def _records(version: int, name: str, first: date, last: date) -> Generator[dict[str, Any], None, None]:
    sql = f"SELECT '{name}' AS type, * FROM ({TYPES[version][name].sql}) records ORDER BY day, id"
    day_start = settings.CASINO_DAY_START.isoformat()
    return stream(
        sql, {"first": first, "last": last, "zone": settings.TIME_ZONE, "day_start": day_start}, dict_row
    )
