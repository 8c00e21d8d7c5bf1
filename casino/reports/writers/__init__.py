"""One module for each file format. A writer may keep working files beside the path it is given."""

from collections.abc import Callable, Iterable
from pathlib import Path

from casino.reports.layout import Kind, Row, Totals
from casino.reports.models import Report
from casino.reports.writers import csv, xlsx, zip

Writer = Callable[[Path, Report, Kind, Iterable[Row], Totals], None]
"""The totals are complete once the rows have been read."""

WRITERS: dict[str, Writer] = {
    Report.Format.CSV: csv.write,
    Report.Format.XLSX: xlsx.write,
    Report.Format.ZIP: zip.write,
}
