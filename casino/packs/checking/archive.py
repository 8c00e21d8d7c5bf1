"""Reading a ZIP that anyone may have made, in bounded memory. Nothing is unpacked to disk."""

import csv
import hashlib
import io
import stat
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from casino.packs.checking.faults import UnreadableError
from casino.packs.contents import MANIFEST

MEGABYTE = 2**20
MAX_GIGABYTES = 32
MAX_MEMBERS = 4000
MAX_LINE = MEGABYTE
MAX_DOCUMENT = 8 * MEGABYTE
MAX_RATIO = 100
"""A real pack's files shrink to between a fifth and a thirtieth."""

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError)
_LEFT_BY_DESKTOPS = {".DS_Store", "Thumbs.db", "desktop.ini"}
_ENCRYPTED = 0x1


class _SmallReads(io.BufferedReader):
    """zipfile reads a ZIP's whole list of members at once, however long the file says that it is."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > 2 * MEGABYTE:
            raise UnreadableError("The ZIP", "its list of files is far longer than any pack's")
        return super().read(size)


@contextmanager
def opened(path: Path, max_gigabytes: int = MAX_GIGABYTES) -> Iterator["Archive"]:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableError("The ZIP", "is not a file; give the ZIP itself, and not a folder or a pipe")
        file = _SmallReads(io.FileIO(path))
    except (OSError, ValueError) as error:
        raise UnreadableError("The ZIP", f"cannot be read: {getattr(error, 'strerror', error)}") from None
    with file:
        try:
            zipped = zipfile.ZipFile(file)
        except _DAMAGE:
            raise UnreadableError("The ZIP", "is not a ZIP file, or was cut short") from None
        with zipped:
            _check_sizes(zipped.infolist(), status.st_size, max_gigabytes)
            yield Archive(zipped)


def _check_sizes(members: Sequence[zipfile.ZipInfo], size: int, max_gigabytes: int) -> None:
    """The stated sizes are enough, because zipfile never gives more of a member than was stated."""
    if len(members) > MAX_MEMBERS:
        raise UnreadableError("The ZIP", f"holds {len(members):,} files, and no pack has so many")
    if sum(member.compress_size for member in members) > size:
        raise UnreadableError("The ZIP", "is smaller than the files that it lists")
    unpacked = sum(member.file_size for member in members)
    if unpacked > MAX_DOCUMENT + MAX_RATIO * size:
        largest = max(members, key=lambda member: member.file_size)
        raise UnreadableError(largest.filename, f"unpacks to over {MAX_RATIO} times the ZIP's size")
    if unpacked > max_gigabytes * 2**30:
        problem = f"unpacks to more than {max_gigabytes} GB; if you expect that, raise --max-gigabytes"
        raise UnreadableError("The ZIP", problem)


def _by_name(members: Sequence[zipfile.ZipInfo]) -> dict[str, zipfile.ZipInfo]:
    """Another tool may have zipped the pack again: inside a folder, with backslashes, or with files of its own."""
    found: dict[PurePosixPath, zipfile.ZipInfo] = {}
    seen = set()
    for member in members:
        name = member.orig_filename.replace("\\", "/")
        path = PurePosixPath(name)
        if path.is_absolute() or ".." in path.parts or ":" in name or "\0" in name:
            raise UnreadableError(name, "this name leads out of the pack's folder")
        is_apple_double = path.name.startswith("._")
        if name.endswith("/") or not path.parts or path.name in _LEFT_BY_DESKTOPS or is_apple_double:
            continue
        # On Windows and macOS, either of two such files could be the one that a reader opens.
        if str(path).casefold() in seen:
            raise UnreadableError(name, "is in the ZIP twice")
        if member.flag_bits & _ENCRYPTED or stat.S_ISLNK(member.external_attr >> 16):
            raise UnreadableError(name, "is encrypted, or is a link")
        # zipfile cannot bound what one read of the other methods unpacks to.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise UnreadableError(name, "is compressed in an unusual way; zip it again with Deflate")
        seen.add(str(path).casefold())
        found[path] = member
    folders = [path.parent for path in found if path.name == MANIFEST]
    if not folders:
        raise UnreadableError(MANIFEST, "is missing, so this is not an auditor's pack")
    root = min(folders, key=lambda folder: len(folder.parts))
    return {
        str(path.relative_to(root)) if path.is_relative_to(root) else f"../{path}": member
        for path, member in found.items()
    }


class Archive:
    def __init__(self, zipped: zipfile.ZipFile) -> None:
        self._zipped = zipped
        self.members = _by_name(zipped.infolist())

    @contextmanager
    def _open(self, name: str) -> Iterator[io.BufferedIOBase]:
        if name not in self.members:
            raise UnreadableError(name, "is missing")
        try:
            with self._zipped.open(self.members[name]) as file:
                yield io.BufferedReader(file, 2**16)  # type: ignore[type-var]
        except _DAMAGE:
            raise UnreadableError(name, "is damaged inside the ZIP") from None

    def sha256(self, name: str) -> str:
        with self._open(name) as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def read(self, name: str) -> bytes:
        with self._open(name) as file:
            data = file.read(MAX_DOCUMENT + 1)
        if len(data) > MAX_DOCUMENT:
            raise UnreadableError(name, f"is larger than {MAX_DOCUMENT // MEGABYTE} MB")
        return data

    def lines(self, name: str) -> Iterator[bytes]:
        """Each with its line ending."""
        with self._open(name) as file:
            number = 0
            while line := file.readline(MAX_LINE + 1):
                number += 1
                if len(line) > MAX_LINE:
                    raise UnreadableError(f"{name}, line {number}", "is longer than 1 MB")
                yield line

    def table(self, name: str, columns: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
        """A CSV file's rows, each with its line number and the cells of these columns."""
        taken = 0

        def text() -> Iterator[str]:
            nonlocal taken
            for line in self.lines(name):
                taken += len(line)  # Quoted line breaks could spread one row over any number of lines.
                if taken > MAX_LINE:
                    raise csv.Error("the row is longer than 1 MB")
                yield line.decode()

        reader = csv.reader(text(), strict=True)
        try:
            header = [cell.removeprefix("\ufeff") for cell in next(reader, [])]
            if unclear := [column for column in columns if header.count(column) != 1]:
                raise UnreadableError(name, f"needs exactly one column called {unclear[0]}")
            places = [header.index(column) for column in columns]
            for row in reader:
                taken = 0
                if len(row) != len(header):
                    raise csv.Error(f"it has {len(row)} cells, and the header has {len(header)}")
                yield reader.line_num, [row[place] for place in places]
        except UnicodeDecodeError:
            raise UnreadableError(f"{name}, line {reader.line_num + 1}", "is not UTF-8") from None
        except csv.Error as error:
            raise UnreadableError(
                f"{name}, line {reader.line_num}", f"is not a row of CSV: {error}"
            ) from None
