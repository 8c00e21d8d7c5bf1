"""A ZIP of files. Each row names one, and gives the path at which it waits."""

import zipfile
from collections.abc import Iterable
from pathlib import Path

from casino.reports.layout import Kind, Row, Totals
from casino.reports.models import Report


def write(path: Path, report: Report, kind: Kind, rows: Iterable[Row], totals: Totals) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as zipped:
        for row in rows:
            zipped.write(row["path"], row["file"])
            row["path"].unlink()
