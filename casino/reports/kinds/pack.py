"""The auditor's pack, as a report whose rows are the files in its ZIP.

`casino.packs` makes those files. It needs the seals and reconciliation, which sit above the reports, so it registers
itself here.
"""

from collections.abc import Callable, Generator
from datetime import date
from typing import NamedTuple

from django.db.models import Min

from accounts.calendar import days
from accounts.core.refusals import Code, Refusal
from accounts.models import Entry, House
from casino.reports.layout import TEST_PLAYER, Column, Kind, Row, Type
from casino.reports.models import Report

COLUMNS = [
    Column("file", Type.TEXT, "Its name in the ZIP."),
    Column("holds", Type.TEXT, "What is in it.", is_prose=True),
    Column("bytes", Type.COUNT, "Its size, unpacked."),
    Column("sha256", Type.TEXT, "Its SHA-256 hash.", label="SHA-256"),
    TEST_PLAYER,
]
_FILES_BESIDES_DAYS = 20


class Maker(NamedTuple):
    prepare: Callable[[Report], None]
    write: Callable[[Report], Generator[Row, None, None]]
    """Each row also has the `path` of its file."""


_makers: list[Maker] = []


def register(maker: Maker) -> None:
    _makers[:] = [maker]


def require_closed(first_day: date, last_day: date) -> None:
    closed_through = House.objects.get().closed_through
    if closed_through is None or last_day > closed_through:
        message = "{day} is not closed yet. Choose days that are."
        raise Refusal(Code.INVALID, message, field="to", day=last_day)
    opened = Entry.objects.aggregate(day=Min("gaming_day"))["day"]
    if opened and last_day < opened:
        raise Refusal(Code.INVALID, "The books begin on {day}.", field="to", day=opened)


def expected_rows(report: Report) -> int:
    return _FILES_BESIDES_DAYS + (report.last_day - report.first_day + days.ONE_DAY).days


KIND = Kind(
    "pack",
    "Auditor's pack",
    COLUMNS,
    lambda report: _makers[0].write(report),
    expected_rows,
    lead=["file", "holds", "bytes", "sha256"],
    by_table=False,
    by_player=False,
    formats=(Report.Format.ZIP,),
    daily=False,
    check=require_closed,
    prepare=lambda report: _makers[0].prepare(report),
)
