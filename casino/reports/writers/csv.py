"""One header line, then the rows, in UTF-8."""

import codecs
import csv
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from django.utils.timezone import localtime

from accounts.core import money
from accounts.core.csv_cells import inert
from casino.reports.layout import FLAG_TEXT, Kind, Row, Totals, Type
from casino.reports.models import Report

_AS_TEXT: dict[Type, Callable[[Any], str]] = {
    Type.TEXT: inert,
    Type.ID: str,
    Type.COUNT: str,
    Type.AMOUNT: money.to_text,
    Type.PERCENT: str,
    Type.DAY: str,
    Type.TIME: lambda instant: localtime(instant).isoformat(timespec="seconds"),
    Type.FLAG: FLAG_TEXT.__getitem__,
}

_WITH_DECIMAL_COMMAS = _AS_TEXT | {
    Type.AMOUNT: lambda amount: money.to_text(amount).replace(".", ","),
    Type.PERCENT: lambda percent: str(percent).replace(".", ","),
}


def write(path: Path, report: Report, kind: Kind, rows: Iterable[Row], totals: Totals) -> None:
    semicolons = report.csv_style == Report.CsvStyle.SEMICOLON
    style = _WITH_DECIMAL_COMMAS if semicolons else _AS_TEXT
    columns = [(column.name, style[column.type]) for column in kind.columns]
    all_ascii = True
    with path.open("w", encoding="utf-8-sig" if semicolons else "utf-8", newline="") as file:
        lines = csv.writer(file, delimiter=";" if semicolons else ",")
        lines.writerow(name for name, _ in columns)
        for row in rows:
            cells = ["" if row[name] is None else as_text(row[name]) for name, as_text in columns]
            all_ascii = all_ascii and "".join(cells).isascii()
            lines.writerow(cells)
    if not (all_ascii or semicolons):
        _mark_as_utf8(path)


def _mark_as_utf8(path: Path) -> None:
    """Excel garbles other letters without a byte order mark. ASCII gets none: some programs trip on it."""
    unmarked = path.rename(path.with_suffix(".unmarked"))
    with unmarked.open("rb") as source, path.open("wb") as target:
        target.write(codecs.BOM_UTF8)
        shutil.copyfileobj(source, target)
