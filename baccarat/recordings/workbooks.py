"""The rows of an XLSX workbook."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from baccarat.recordings import rows
from baccarat.recordings.recording import UnreadableError
from baccarat.recordings.rows import Row

MAX_UNPACKED_MEGABYTES = 48
MAX_CELLS = 1_000_000
_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_FILLED_CELL = re.compile(rb"""\br=["']([A-Z]{1,3})([0-9]{1,9})["'][^>]*(?<!/)>""")
_NOT_XLSX = "this is not an XLSX workbook, or it is damaged or has a password; save it as XLSX or CSV"


def is_workbook(data: bytes) -> bool:
    return data.startswith(_STARTS)


def sheets(data: bytes) -> Iterator[tuple[str, list[Row] | None]]:
    """Each sheet's name and rows. A hidden sheet has None."""
    try:
        _check_size(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in book.sheets_metadata:
            if sheet.visible != SheetVisibleEnum.Visible:
                yield sheet.name, None
            elif sheet.typ == SheetTypeEnum.WorkSheet:
                values = book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
                yield sheet.name, list(rows.of_values(enumerate((map(_text, row) for row in values), 1)))
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError):
        raise UnreadableError(_NOT_XLSX) from None


def _text(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _check_size(data: bytes) -> None:
    """A small file can unpack to a large one, and calamine makes room for every cell up to the furthest."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise UnreadableError(_NOT_XLSX)
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_MEGABYTES * 2**20:
            raise UnreadableError(f"the workbook unpacks to more than {MAX_UNPACKED_MEGABYTES} MB; split it")
        spanned = sum(_span(archive.read(name)) for name in archive.namelist() if "worksheets/" in name)
    if spanned > MAX_CELLS:
        raise UnreadableError(
            f"the workbook spans more than {MAX_CELLS:,} cells; split it, or clear stray cells"
        )


def _span(sheet: bytes) -> int:
    columns, height = set(), 0
    for cell in _FILLED_CELL.finditer(sheet):
        columns.add(cell[1])
        height = max(height, int(cell[2]))
    return height * max(map(_column_number, columns), default=0)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters)))
