"""The cells of an XLSX workbook."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from accounts.core.sheets import appearances
from accounts.core.sheets.appearances import Parts, column_number
from accounts.core.sheets.errors import UnreadableError

MAX_UNPACKED_MEGABYTES = 48
MAX_CELLS = 1_000_000
_OLDER_FORMAT = b"\xd0\xcf\x11\xe0"
"""How an .xls file begins, and also any workbook that has a password."""
_STARTS = (b"PK\x03\x04", _OLDER_FORMAT)
_FILLED_CELL = re.compile(rb"""\br=["']([A-Z]{1,3})([0-9]{1,9})["'][^<>]*(?<!/)>""")
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si\b")
_USE_OF_SHARED_TEXT = re.compile(rb"""\bt=["']s["'][^<>]*>\s*<(?:\w+:)?v>([0-9]{1,9})<""")
_NOT_XLSX = "this is not an XLSX workbook, or it is damaged; save it as XLSX or CSV"
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ParseError)


class Sheet(NamedTuple):
    name: str
    rows: list[list[object]] | None
    """From the first row and column, even if they are empty. A hidden sheet has None."""


def is_workbook(data: bytes) -> bool:
    return data.startswith(_STARTS)


def sheets(data: bytes, *, as_shown: bool = False) -> Iterator[Sheet]:
    """With `as_shown`, a cell keeps its error or its leading zeros: see `appearances`."""
    if data.startswith(_OLDER_FORMAT):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise UnreadableError("this workbook has a password; save a copy without one, as XLSX or CSV")
        raise UnreadableError("this is Excel's older .xls format; open it and save it as XLSX or CSV")
    with _refusing_damage():
        parts = _unpack(data)
        book = CalamineWorkbook.from_filelike(_repacked(parts))
        for sheet in book.sheets_metadata:
            if sheet.visible != SheetVisibleEnum.Visible:
                yield Sheet(sheet.name, None)
            elif sheet.typ == SheetTypeEnum.WorkSheet:
                values = book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
                rows: list[list[object]] = [list(row) for row in values]
                if as_shown:
                    appearances.restore(rows, parts, sheet.name)
                yield Sheet(sheet.name, rows)


def text_of(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        raise UnreadableError(_NOT_XLSX) from None


def _unpack(data: bytes) -> Parts:
    """A small file can unpack to a large one, and calamine makes room for every cell up to the furthest."""
    most = MAX_UNPACKED_MEGABYTES * 2**20
    too_large = UnreadableError(f"the workbook unpacks to more than {MAX_UNPACKED_MEGABYTES} MB; split it")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        listed = archive.infolist()
        methods = {part.compress_type for part in listed}
        if "xl/workbook.xml" not in archive.namelist() or methods - {
            zipfile.ZIP_STORED,
            zipfile.ZIP_DEFLATED,
        }:
            raise UnreadableError(_NOT_XLSX)
        if sum(part.file_size for part in listed) > most:
            raise too_large
        # Unless it is given a size, zipfile unpacks all that is there before it looks at the stated one.
        parts = {part.filename: archive.open(part).read(part.file_size + 1) for part in listed}
    worksheets = [content for name, content in parts.items() if "worksheets/" in name]
    if sum(map(_span, worksheets)) > MAX_CELLS:
        raise UnreadableError(
            f"the workbook spans more than {MAX_CELLS:,} cells; split it, or clear stray cells"
        )
    if _size_of_shared_text(parts.get("xl/sharedStrings.xml", b""), worksheets) > 2 * most:
        raise too_large
    return parts


def _repacked(parts: Parts) -> io.BytesIO:
    """Calamine gets only the bytes that were measured, since an archive can understate its sizes."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    file.seek(0)
    return file


def _span(sheet: bytes) -> int:
    columns, height = set(), 0
    for cell in _FILLED_CELL.finditer(sheet):
        columns.add(cell[1])
        height = max(height, int(cell[2]))
    return height * max(map(column_number, columns), default=0)


def _size_of_shared_text(table: bytes, worksheets: list[bytes]) -> int:
    """A text is stored once, but every cell that uses it gets a copy."""
    sizes = dict(enumerate(map(len, _SHARED_TEXT.split(table)[1:])))
    return sum(
        sizes.get(int(use[1]), 0) for sheet in worksheets for use in _USE_OF_SHARED_TEXT.finditer(sheet)
    )
