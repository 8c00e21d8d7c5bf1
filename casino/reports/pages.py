"""A report's rows for the screen, kept so that any page is read without the others.

The file holds each page as compressed JSON, then the offset of every page boundary.
"""

import json
import shutil
import struct
import zlib
from collections.abc import Generator, Iterable, Sequence
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from casino.reports.layout import Column, Row
from casino.reports.storage import Parts

ROWS_PER_PAGE = 50
_OFFSET = struct.Struct("<Q")


def keep(path: Path, columns: Sequence[Column], rows: Iterable[Row]) -> Generator[Row, None, None]:
    """Pass the rows on. The file is whole once they have all been read."""
    names, rest = [column.name for column in columns], iter(rows)
    with path.open("wb") as file, TemporaryFile(dir=path.parent) as offsets:
        offsets.write(_OFFSET.pack(0))
        while page := list(islice(rest, ROWS_PER_PAGE)):
            lines = [names, *([row[name] for name in names] for row in page)]
            file.write(zlib.compress(json.dumps(lines, default=str).encode(), 1))
            offsets.write(_OFFSET.pack(file.tell()))
            yield from page
        offsets.seek(0)
        shutil.copyfileobj(offsets, file)


def read(file: Parts, number: int) -> list[dict[str, Any]]:
    """Pages count from 1. Days and times come back as ISO text."""
    (index,) = _OFFSET.unpack(file.read(file.size - _OFFSET.size, file.size))
    entry = index + (number - 1) * _OFFSET.size
    (start,), (end,) = _OFFSET.iter_unpack(file.read(entry, entry + 2 * _OFFSET.size))
    names, *lines = json.loads(zlib.decompress(file.read(start, end)))
    return [dict(zip(names, line, strict=True)) for line in lines]
