"""The backup file: a ZIP of a manifest, the database as SQL, the report files and the copies of the seals."""

import json
import lzma
import os
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from datetime import datetime, time
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from casino.ops.backups import encryption
from casino.ops.errors import LaunchError

FORMAT, VERSION = "open-baccarat-backup", 1
MANIFEST, DATABASE, FILES = "manifest.json", "database.sql", "files/"

# What zipfile raises for a damaged header depends on which field is hit.
_DAMAGE = (BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError)


class Manifest(NamedTuple):
    made_at: datetime
    currency: str
    time_zone: str
    day_start: time
    migrations: list[str]
    files: list[str]
    decimals: int | None = None
    """For whoever reads the file. A restore goes by the books in it, and the first release wrote none here."""

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT, "version": VERSION} | self._asdict(), default=str, indent=1)


@contextmanager
def writing(path: Path, passphrase: str | None = None) -> Iterator[ZipFile]:
    """Only its owner can read the file, and it gets its name only once it is whole and on disk."""
    if os.path.lexists(path):
        raise LaunchError(f"{path} already exists. Name a new file.")
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".partial")
    try:
        with os.fdopen(descriptor, "wb") as file:
            with (
                encryption.encrypting(file, passphrase) if passphrase else nullcontext(file) as target,
                ZipFile(target, "w", ZIP_DEFLATED, compresslevel=1) as archive,
            ):
                yield archive
            file.flush()
            os.fsync(descriptor)
        Path(draft).rename(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


@contextmanager
def reading(path: Path, passphrase: Callable[[], str] = str) -> Iterator[tuple[ZipFile, Manifest]]:
    """Reads all of the file first, so that damage shows before anything is changed.

    `passphrase` is called only if the file is encrypted.
    """
    try:
        file = path.open("rb")
    except OSError as error:
        raise LaunchError(f"Cannot read {path}: {error.strerror}.") from error
    with file:
        is_zip = file.read(2) == b"PK"
        try:
            archive = ZipFile(file)
            if encryption.is_encrypted(archive):
                archive = ZipFile(encryption.decrypted(archive, passphrase()))
            manifest = _manifest(path, archive)
            listed = {DATABASE, *(FILES + name for name in manifest.files)}
            if not listed <= set(archive.namelist()) or archive.testzip():
                raise BadZipFile
        except encryption.Locked as error:
            raise LaunchError(
                f"That passphrase does not open {path}, so nothing was restored. age says: {error}"
            ) from error
        except _DAMAGE as error:
            if not is_zip:
                raise _foreign(path) from error
            raise LaunchError(f"{path} is damaged or cut short. Copy it again, or use another.") from error
        yield archive, manifest


def _manifest(path: Path, archive: ZipFile) -> Manifest:
    try:
        found = json.loads(archive.read(MANIFEST))
        if found["format"] != FORMAT:
            raise _foreign(path)
        if found["version"] > VERSION:
            raise too_new()
        return Manifest(
            datetime.fromisoformat(found["made_at"]),
            found["currency"],
            found["time_zone"],
            time.fromisoformat(found["day_start"]),
            list(map(str, found["migrations"])),
            list(map(str, found["files"])),
            found.get("decimals"),
        )
    except (KeyError, TypeError) as error:
        raise _foreign(path) from error


def _foreign(path: Path) -> LaunchError:
    return LaunchError(f"{path} is not a file as `casino backup` wrote it.")


def too_new() -> LaunchError:
    return LaunchError("A newer release of the casino made this backup. Upgrade first, then restore it.")
