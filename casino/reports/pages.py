"""A report's rows for the screen, kept so that any page, or any column, is read without the rest.

The file holds, in this order:

1. each page, as compressed JSON;
2. the offset of every page boundary;
3. the values again, a column at a time in blocks of rows, for sorting and filtering;
4. a directory of those blocks, and a footer.

Files of earlier releases end after the second part. In both forms the last eight bytes say where that part starts.
"""

import json
import shutil
import struct
import zlib
from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import groupby, islice, pairwise
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from casino.reports.layout import Column, Row, Type
from casino.reports.storage import Parts

ROWS_PER_PAGE = 50
PAGES_PER_BLOCK = 100
_OFFSET = struct.Struct("<Q")
_FOOTER = struct.Struct("<QQ8sQ")
"""Where the blocks start, where their directory starts, the mark, and where the pages' offsets start."""
_MARK = b"columns1"

Block = dict[str, Sequence[Any]]
"""The values of some consecutive rows, by column."""


def keep(path: Path, columns: Sequence[Column], rows: Iterable[Row]) -> Generator[Row, None, None]:
    """Pass the rows on. The file is whole once they have all been read."""
    names, rest = [column.name for column in columns], iter(rows)
    as_text = [at for at, column in enumerate(columns) if column.type in (Type.DAY, Type.TIME, Type.PERCENT)]
    block: list[list[Any]] = []
    bounds: list[list[int]] = []
    with (
        path.open("wb") as file,
        TemporaryFile(dir=path.parent) as offsets,
        TemporaryFile(dir=path.parent) as blocks,
    ):
        offsets.write(_OFFSET.pack(0))
        while page := list(islice(rest, ROWS_PER_PAGE)):
            lines = [[row[name] for name in names] for row in page]
            for line in lines:
                for at in as_text:
                    line[at] = None if line[at] is None else str(line[at])
            file.write(_pack([names, *lines]))
            offsets.write(_OFFSET.pack(file.tell()))
            block += lines
            if len(block) == ROWS_PER_PAGE * PAGES_PER_BLOCK:
                bounds.append(_write_block(blocks, block))
                block.clear()
            yield from page
        if block:
            bounds.append(_write_block(blocks, block))
        offsets_at, blocks_at = _append(file, offsets), _append(file, blocks)
        file.write(_pack([names, bounds]) + _FOOTER.pack(blocks_at, file.tell(), _MARK, offsets_at))


def _write_block(file: IO[bytes], lines: list[list[Any]]) -> list[int]:
    """Returns the boundaries of its columns."""
    bounds = [file.tell()]
    for values in zip(*lines, strict=True):
        file.write(_pack(values))
        bounds.append(file.tell())
    return bounds


def _append(file: IO[bytes], part: IO[bytes]) -> int:
    start = file.tell()
    part.seek(0)
    shutil.copyfileobj(part, file)
    return start


def _pack(values: Any) -> bytes:
    return zlib.compress(json.dumps(values, default=str, separators=(",", ":")).encode(), 1)


def _unpack(packed: bytes) -> Any:
    return json.loads(zlib.decompress(packed))


class Stored:
    """A file that has at least one row. Days, times and percentages come back as text."""

    def __init__(self, file: Parts) -> None:
        self._file = file
        footer = file.read(file.size - _FOOTER.size, file.size)
        self._blocks_at, self._directory_at, mark, self._offsets_at = _FOOTER.unpack(footer)
        self._has_blocks = mark == _MARK

    def page(self, number: int) -> list[dict[str, Any]]:
        """Pages count from 1."""
        [(names, *lines)] = self._pages(number - 1, 1)
        return [dict(zip(names, line, strict=True)) for line in lines]

    def rows_at(self, places: Sequence[int]) -> list[dict[str, Any]]:
        """Places count from 0. Each page is read once."""
        found: dict[int, dict[str, Any]] = {}
        for index, on_page in groupby(sorted(places), lambda place: place // ROWS_PER_PAGE):
            page = self.page(index + 1)
            found |= {place: page[place % ROWS_PER_PAGE] for place in on_page}
        return [found[place] for place in places]

    def blocks(self, wanted: Iterable[str]) -> Iterator[Block]:
        """These columns, from the first row to the last."""
        if not self._has_blocks:
            yield from self._blocks_from_pages(set(wanted))
            return
        names, blocks = _unpack(self._file.read(self._directory_at, self._file.size - _FOOTER.size))
        places = {name: names.index(name) for name in wanted}
        for bounds in blocks:
            yield {
                name: _unpack(self._file.read(self._blocks_at + bounds[at], self._blocks_at + bounds[at + 1]))
                for name, at in places.items()
            }

    def _blocks_from_pages(self, wanted: set[str]) -> Iterator[Block]:
        count = (self._file.size - self._offsets_at) // _OFFSET.size - 1
        for first in range(0, count, PAGES_PER_BLOCK):
            for names, *lines in self._pages(first, min(PAGES_PER_BLOCK, count - first)):
                yield {name: [line[at] for line in lines] for at, name in enumerate(names) if name in wanted}

    def _pages(self, first: int, count: int) -> Iterator[Any]:
        entry = self._offsets_at + first * _OFFSET.size
        table = self._file.read(entry, entry + (count + 1) * _OFFSET.size)
        bounds = [offset for (offset,) in _OFFSET.iter_unpack(table)]
        packed = self._file.read(bounds[0], bounds[-1])
        return (_unpack(packed[start - bounds[0] : end - bounds[0]]) for start, end in pairwise(bounds))
