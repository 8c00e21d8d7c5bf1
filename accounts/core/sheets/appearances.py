"""What a spreadsheet shows and calamine leaves out.

It gives an error such as #N/A as an empty cell, which would pass for a balance of nothing. It also gives 00123 as 123
when the zeros come from the cell's format.
"""

import re
from collections.abc import Iterator
from xml.etree import ElementTree

Parts = dict[str, bytes]
"""The files inside a workbook, by name."""

UNCALCULATED = "#FORMULA!"
"""Stands for a formula that was saved without its result."""
_PLACE = re.compile("([A-Z]{1,3})([1-9][0-9]{0,8})")
_ZEROS = re.compile("0{2,40}")
_ERROR_OR_FORMULA = re.compile(rb"""\bt=["']e["']|<(?:\w+:)?f\b""")


def column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters)))


def restore(rows: list[list[object]], parts: Parts, sheet_name: str) -> None:
    sheet, widths = _sheet(parts, sheet_name), _padded_styles(parts)
    if not widths and not _ERROR_OR_FORMULA.search(sheet):
        return
    for cell in _all(sheet, "sheetData/{*}row/{*}c"):
        if (shown := _shown(cell, widths)) and (place := _PLACE.fullmatch(cell.get("r", ""))):
            row, column = int(place[2]), column_number(place[1].encode())
            rows.extend([] for _ in range(row - len(rows)))
            rows[row - 1].extend([""] * (column - len(rows[row - 1])))
            rows[row - 1][column - 1] = shown


def _shown(cell: ElementTree.Element, widths: dict[str, int]) -> str:
    value, kind = cell.findtext("{*}v") or "", cell.get("t", "n")
    if kind == "e":
        return value
    if kind == "n" and not value and cell.find("{*}f") is not None:
        return UNCALCULATED
    if kind == "n" and value.isdecimal() and (width := widths.get(cell.get("s", ""))):
        return value.zfill(width)
    return ""


def _sheet(parts: Parts, name: str) -> bytes:
    links = _all(parts.get("xl/_rels/workbook.xml.rels", b""), "Relationship")
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    for sheet in _all(parts["xl/workbook.xml"], "sheets/{*}sheet"):
        if sheet.get("name") == name:
            link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
            return parts.get("xl/" + targets.get(link, "").lstrip("/").removeprefix("xl/"), b"")
    return b""


def _padded_styles(parts: Parts) -> dict[str, int]:
    """The width of each style whose number format is only zeros, by the style's number."""
    styles = parts.get("xl/styles.xml", b"")
    codes = {each.get("numFmtId"): each.get("formatCode", "") for each in _all(styles, "numFmts/{*}numFmt")}
    formats = (codes.get(style.get("numFmtId"), "") for style in _all(styles, "cellXfs/{*}xf"))
    return {str(number): len(code) for number, code in enumerate(formats) if _ZEROS.fullmatch(code)}


def _all(part: bytes, path: str) -> Iterator[ElementTree.Element]:
    if b"<!DOCTYPE" in part:  # No workbook has one, and its entities could expand without limit.
        raise ElementTree.ParseError
    return ElementTree.fromstring(part).iterfind("{*}" + path) if part else iter(())
