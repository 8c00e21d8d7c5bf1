"""A finished report's totals and rows, worded for its page."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, NamedTuple

from django.conf import settings
from django.core.paginator import Page, Paginator
from django.utils.formats import date_format
from django.utils.timezone import localtime

from accounts.admin.common.columns import admin_url
from accounts.core import money
from baccarat.records.dated_bets import Cause
from casino.reports import facts, pages, storage
from casino.reports.kinds import KINDS
from casino.reports.kinds.exceptions import OPENING_BALANCE
from casino.reports.layout import FLAG_TEXT, TEST_PLAYER, TOTAL_LABELS, Column, Row, Type
from casino.reports.models import Report

_AS_TEXT: dict[Type, Callable[[Any], str]] = {
    Type.COUNT: "{:,}".format,
    Type.AMOUNT: money.display,
    Type.PERCENT: "{}%".format,
    Type.TIME: lambda text: _time(datetime.fromisoformat(text)),
    Type.FLAG: FLAG_TEXT.__getitem__,
}


class Cell(NamedTuple):
    column: Column
    text: str
    url: str


class ShownRow(NamedTuple):
    cells: list[Cell]
    tags: list[str]
    """What sets the row apart, shown at its start: the columns that say so are far to the right."""


class ShownTotals(NamedTuple):
    figures: dict[str, str]
    notes: list[str]


class ShownPage(NamedTuple):
    page: "Page[int]"
    rows: list[ShownRow]


def about(report: Report) -> dict[str, str]:
    """The workbook's facts, with a zone added to each time. The workbook's own stay fixed, for programs."""
    shown = facts.about(report)
    shown["A day starts at"] += f", {settings.TIME_ZONE} time"
    if report.made_at:
        shown["Made at"] = _time(report.made_at)
    return shown


def totals(report: Report) -> dict[str, ShownTotals]:
    """Stakes by spot are left to the rows and the workbook."""
    shown = [column for column in KINDS[report.kind].columns if not column.detail]
    return {
        label: ShownTotals(
            {column.heading: _text(column, sums[column.name]) for column in shown if column.name in sums},
            [note for column in shown if (note := facts.rounding(column, sums))],
        )
        for label in TOTAL_LABELS.values()
        if (sums := report.totals.get(label))
    }


def sheet(report: Report, number: str | None) -> ShownPage | None:
    """One page of rows, or the nearest there is. None if there is nothing to show."""
    if report.status != Report.Status.DONE or not report.rows:
        return None
    page = Paginator(range(report.rows), pages.ROWS_PER_PAGE).get_page(number)
    try:
        with storage.open_parts(report.pages_name) as file:
            rows = pages.read(file, page.number)
    except FileNotFoundError:
        return None
    columns = KINDS[report.kind].columns
    return ShownPage(
        page,
        [ShownRow([_cell(column, row.get(column.name)) for column in columns], _tags(row)) for row in rows],
    )


def _cell(column: Column, value: Any) -> Cell:
    url = admin_url(column.links_to, "change", value) if column.links_to and value else ""
    return Cell(column, _text(column, value), url)


def _tags(row: Row) -> list[str]:
    applies = {
        "test": row[TEST_PLAYER.name],
        "correction": row.get("row_type") == "correction",
        "corrected cards": row.get("cause") == Cause.CORRECTED_CARDS,
        "opening balance": row.get("cause") == OPENING_BALANCE,
        "outside band": row.get("outside_band"),
    }
    return [tag for tag in applies if applies[tag]]


def _time(instant: datetime) -> str:
    return date_format(localtime(instant), "SHORT_DATETIME_FORMAT")


def _text(column: Column, value: Any) -> str:
    return "" if value is None else _AS_TEXT.get(column.type, str)(value)
