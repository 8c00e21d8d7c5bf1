"""What a backup holds of the seals besides their rows: the copies, and the key if it is encrypted."""

from datetime import date
from zipfile import ZipFile

from casino.seals import copies, keys, recovery


def add(file: ZipFile, *, with_key: bool) -> None:
    """Call it before the snapshot, so that the backup holds no copy of a seal that it lacks."""
    for day in copies.days():
        file.writestr(copies.name(day), copies.read(day))
    if with_key and (key := keys.export()):
        file.writestr(keys.FILE, key)


def put_back(file: ZipFile) -> None:
    found: dict[date, bytes] = {
        day: file.read(name) for name in file.namelist() if (day := copies.day_of(name))
    }
    recovery.after_restore(found)
    if keys.FILE in file.namelist():
        keys.adopt(file.read(keys.FILE))
