"""A workbook of typed cells, written row by row: the data, its totals, and a sheet that explains them."""

from collections.abc import Iterable
from datetime import date, datetime
from pathlib import Path
from typing import Any

from django.utils.timezone import localtime
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.utility import quote_sheetname, xl_range_abs

from accounts.core import money
from casino.reports import facts
from casino.reports.layout import FLAG_TEXT, TEST_PLAYER, TOTAL_LABELS, Kind, Row, Totals, Type
from casino.reports.models import Report

ROWS_PER_SHEET = 1_000_000
"""A worksheet holds 1,048,576, which leaves room for the header and the totals."""

_WIDTHS = {Type.TEXT: 18, Type.AMOUNT: 15, Type.DAY: 13, Type.TIME: 26}
_PROSE_WIDTH = 40


def write(path: Path, report: Report, kind: Kind, rows: Iterable[Row], totals: Totals) -> None:
    book = _Book(path, kind)
    try:
        for row in rows:
            book.add(row)
        book.add_totals(totals)
        book.add_about(report)
        book.workbook.close()
    except FileCreateError as error:
        raise error.args[0] from None  # The OSError that it wraps.


class _Book:
    def __init__(self, path: Path, kind: Kind) -> None:
        self.kind = kind
        self.workbook: Any = Workbook(
            path, {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True}
        )
        self.number_formats = {
            Type.ID: "0",
            Type.COUNT: "#,##0",
            Type.AMOUNT: f"#,##0.{'0' * money.places()}".rstrip("."),
            Type.PERCENT: '0.0000"%"',
            Type.DAY: "yyyy-mm-dd",
        }
        self.formats = {
            type: self.workbook.add_format({"num_format": code}) for type, code in self.number_formats.items()
        }
        self.time_formats: dict[str | None, Any] = {}
        self.bold = self.workbook.add_format({"bold": True})
        self.header = self.workbook.add_format({"bold": True, "bottom": 1, "bg_color": "#EEEEEE"})
        self.filled: dict[str, int] = {}
        """How many rows each sheet holds below its header."""
        self.rounding_notes: list[str] = []
        self._start_sheet()

    def _start_sheet(self) -> None:
        number = f" {len(self.filled) + 1}" if self.filled else ""
        self.sheet = self.workbook.add_worksheet(f"{self.kind.name.capitalize()}{number}")
        self.filled[self.sheet.name] = 0
        self.sheet.freeze_panes(1, 0)
        for index, column in enumerate(self.kind.columns):
            width = _PROSE_WIDTH if column.is_prose else _WIDTHS.get(column.type, 0)
            self.sheet.set_column(index, index, max(len(column.name) + 4, width))
            self.sheet.write_string(0, index, column.name, self.header)

    def add(self, row: Row) -> None:
        if self.filled[self.sheet.name] == ROWS_PER_SHEET:
            self._start_sheet()
        self.filled[self.sheet.name] += 1
        line = self.filled[self.sheet.name]
        for index, column in enumerate(self.kind.columns):
            if (value := row[column.name]) is not None:
                self._write_cell(line, index, column.type, value)

    def _write_cell(self, line: int, index: int, type: Type, value: Any) -> None:
        if type is Type.TEXT or type is Type.FLAG:
            self.sheet.write_string(line, index, FLAG_TEXT[value] if type is Type.FLAG else value)
        elif type is Type.DAY:
            self.sheet.write_datetime(line, index, value, self.formats[type])
        elif type is Type.TIME:
            self._write_time(line, index, localtime(value))
        else:
            self.sheet.write_number(line, index, _number(type, value), self.formats[type])

    def _write_time(self, line: int, index: int, local: datetime) -> None:
        """A date cell has no time zone, so its format names the zone."""
        zone = local.tzname()
        if zone not in self.time_formats:
            self.time_formats[zone] = self.workbook.add_format(
                {"num_format": f'yyyy-mm-dd hh:mm:ss" {zone}"'}
            )
        self.sheet.write_datetime(
            line, index, local.replace(microsecond=0, tzinfo=None), self.time_formats[zone]
        )

    def add_totals(self, totals: Totals) -> None:
        """Write totals of all sheets below the last row. Each formula's result is stored too, for programs."""
        for name, count in self.filled.items():
            self.workbook.get_worksheet_by_name(name).autofilter(0, 0, count, len(self.kind.columns) - 1)
        # A spreadsheet sorts and filters down to the first empty row, whatever range the filter names.
        after_empty_row = self.filled[self.sheet.name] + 2
        for line, (is_test, sums) in enumerate(totals.lines().items(), after_empty_row):
            self.sheet.write_string(line, 0, TOTAL_LABELS[is_test], self.bold)
            for index, column in enumerate(self.kind.columns):
                if column.summed:
                    style = self.workbook.add_format(
                        {"bold": True, "top": 1, "num_format": self.number_formats[column.type]}
                    )
                    value = _number(column.type, sums[column.name])
                    formula = self._sum_of(index, is_test, totals.days.get(column.name))
                    if note := facts.rounding(column, sums):
                        # A spreadsheet that recalculates has only the rounded cells to add.
                        formula += f"{money.to_decimal(sums[column.name] - sums[column.rows_sum]):+f}"
                        self.sheet.write_comment(line, index, note, {"x_scale": 2})
                        self.rounding_notes.append(f"{TOTAL_LABELS[is_test]}: {note}")
                    self.sheet.write_formula(line, index, formula, style, value)

    def _sum_of(self, index: int, is_test: bool, day: date | None) -> str:
        """`day` narrows the sum to one gaming day, which is the first column of a report with balances."""
        flag, terms = self.kind.columns.index(TEST_PLAYER), []
        for name, count in self.filled.items():
            values, wanted = _cells(name, index, count), f'{_cells(name, flag, count)},"{FLAG_TEXT[is_test]}"'
            terms.append(
                f"SUMIFS({values},{wanted},{_cells(name, 0, count)},DATE({day.year},{day.month},{day.day}))"
                if day
                else f"SUMIF({wanted},{values})"
            )
        return "=" + "+".join(terms)

    def add_about(self, report: Report) -> None:
        sheet = self.workbook.add_worksheet("About")
        sheet.set_column(0, 0, 20)
        sheet.set_column(1, 1, 100)
        lines = [
            ("Report", f"{self.kind.title}, number {report.pk}"),
            *facts.about(report).items(),
            *facts.caveats(report, self.kind).items(),
            ("Totals", f"At the foot of {self.sheet.name}, after an empty row. They cover every sheet."),
            *([("Counts", self.kind.counts_note)] if self.kind.counts_note else []),
            *(("Rounding", note) for note in self.rounding_notes),
            ("", ""),
            *((column.name, column.meaning) for column in self.kind.columns),
        ]
        for line, (label, text) in enumerate(lines):
            sheet.write_string(line, 0, label, self.bold)
            sheet.write_string(line, 1, text)


def _number(type: Type, value: int) -> float:
    """A spreadsheet has only floats. They hold any amount of up to 15 digits."""
    return float(money.to_decimal(value)) if type is Type.AMOUNT else float(value)


def _cells(sheet: str, index: int, count: int) -> str:
    """A column from its header down, which is a valid range even with no rows."""
    return f"{quote_sheetname(sheet)}!{xl_range_abs(0, index, count, index)}"
