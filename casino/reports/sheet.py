"""One page of a finished report's rows, as the address asks to see them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.core.paginator import Page, Paginator
from django.http import QueryDict

from accounts.admin.common.columns import admin_url
from baccarat.records.dated_bets import Cause
from casino.reports import finding, pages, storage
from casino.reports.kinds import KINDS
from casino.reports.kinds.exceptions import OPENING_BALANCE
from casino.reports.layout import TEST_PLAYER, TOTAL_LABELS, Column, Fold, Kind, Row, Type
from casino.reports.models import Report
from casino.reports.row_filter import RowFilter
from casino.reports.screen import in_order, text


class Cell(NamedTuple):
    column: Column
    text: str
    url: str
    is_negative: bool


class ShownRow(NamedTuple):
    cells: list[Cell]
    tags: list[str]
    """What sets the row apart, shown at its start: the columns that say so may be folded away."""
    links: dict[str, str]


class Heading(NamedTuple):
    column: Column
    order: str
    """As `aria-sort` has it. Empty unless the rows are sorted by this column."""
    next_sort: str


class Sheet(NamedTuple):
    page: "Page[int]"
    headings: list[Heading]
    rows: list[ShownRow]
    form: RowFilter
    folds: dict[Fold, bool]
    """Those that have columns, and whether each is open."""
    matching: int | None
    """None if nothing is filtered."""
    sums: dict[str, dict[str, str]]
    """Of the matching rows."""
    is_cut_short: bool


def of(report: Report, asked: QueryDict) -> Sheet | None:
    """The page asked for, or the nearest there is. None if the report has no rows to show."""
    if report.status != Report.Status.DONE or not report.rows:
        return None
    try:
        with storage.open_parts(report.pages_name) as file:
            return _read(report, report.rows, pages.Stored(file), asked)
    except FileNotFoundError:
        return None


def _read(report: Report, count: int, stored: pages.Stored, asked: QueryDict) -> Sheet:
    kind = KINDS[report.kind]
    page = _page(count, asked)
    rows = stored.page(page.number)
    columns = [column for column in in_order(kind) if column.name in rows[0]]  # An old report has fewer.
    form = RowFilter(asked, columns)
    query = form.query()
    # A balance has a total only on one day.
    summed = [
        each
        for each in columns
        if query.conditions and each.summed and each.type is Type.AMOUNT and not (each.total_on or each.fold)
    ]
    found = finding.Found(count)
    if query.conditions or query.sort:
        found = finding.find(stored, query, page.number, [column.name for column in summed])
        page = _page(min(found.count, finding.SORTED_ROWS) if query.sort else found.count, asked)
        rows = stored.rows_at(found.places)

    columns = [each for each in columns if not _is_empty_spot(each, report, rows)]
    folds = {fold: fold.name.lower() in asked.getlist("show") for fold in Fold}
    folds = {fold: is_open for fold, is_open in folds.items() if any(each.fold is fold for each in columns)}
    shown = [each for each in columns if not each.fold or folds[each.fold] or each == query.sort]
    return Sheet(
        page,
        [_heading(column, query) for column in shown],
        [_row(kind, shown, row) for row in rows],
        form,
        folds,
        found.count if query.conditions else None,
        {
            TOTAL_LABELS[is_test]: {column.heading: text(column, sums[column.name]) for column in summed}
            for is_test, sums in sorted(found.sums.items())
        },
        page.paginator.count < found.count,
    )


def _page(count: int, asked: QueryDict) -> "Page[int]":
    return Paginator(range(count), pages.ROWS_PER_PAGE).get_page(asked.get("page"))


def _is_empty_spot(column: Column, report: Report, rows: Sequence[Row]) -> bool:
    """A later void can bring a spot's total to zero, so the rows in view count too."""
    return column.fold is Fold.SPOTS and not any(
        each.get(column.name) for each in (*report.totals.values(), *rows)
    )


def _heading(column: Column, query: finding.Query) -> Heading:
    """A first click puts the largest figures first, and text in the order of the alphabet."""
    is_sorted = column == query.sort
    descends_next = not query.descending if is_sorted else column.is_figure
    order = ("descending" if query.descending else "ascending") if is_sorted else ""
    return Heading(column, order, "-" * descends_next + column.name)


def _row(kind: Kind, columns: Sequence[Column], row: Row) -> ShownRow:
    return ShownRow([_cell(column, row[column.name]) for column in columns], _tags(row), kind.links(row))


def _cell(column: Column, value: Any) -> Cell:
    url = admin_url(column.links_to, "change", value) if column.links_to and value else ""
    return Cell(column, text(column, value), url, column.type is Type.AMOUNT and (value or 0) < 0)


def _tags(row: Row) -> list[str]:
    # The time shown first is that of the play, so a correction names its own day.
    correction = f"correction on {row['gaming_day']}" if "gaming_day" in row else "correction"
    applies = {
        "test": row[TEST_PLAYER.name],
        correction: row.get("row_type") == "correction",
        "void": row.get("row_type") == "correction" and row.get("cause") == Cause.VOID,
        "corrected cards": row.get("cause") == Cause.CORRECTED_CARDS,
        "opening balance": row.get("cause") == OPENING_BALANCE,
        "outside band": row.get("outside_band"),
    }
    return [tag for tag in applies if applies[tag]]
