"""A copy of each seal in the file storage, where the database's owner cannot reach it.

The copies say how far the chain has come and which keys signed it. The database is believed on neither point.
"""

import logging
import re
from datetime import date

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

FOLDER = "seals"
_NAME = re.compile(rf"{FOLDER}/(\d{{4}}-\d\d-\d\d)\.json")

logger = logging.getLogger(__name__)


def name(day: date) -> str:
    return f"{FOLDER}/{day}.json"


def day_of(path: str) -> date | None:
    return date.fromisoformat(found[1]) if (found := _NAME.fullmatch(path)) else None


def days() -> list[date]:
    """Oldest first. A copy is made after its seal commits, so list them before taking a snapshot of the database."""
    try:
        _, files = default_storage.listdir(FOLDER)
    except FileNotFoundError:
        return []
    return sorted(filter(None, (day_of(f"{FOLDER}/{file}") for file in files)))


def days_if_readable() -> list[date] | None:
    try:
        return days()
    except Exception:  # Each kind of storage has errors of its own.
        logger.exception("The copies of the seals cannot be listed")
        return None


def exists(day: date) -> bool:
    return default_storage.exists(name(day))


def read(day: date) -> bytes:
    with default_storage.open(name(day)) as file:
        return bytes(file.read())


def write(day: date, data: bytes) -> None:
    default_storage.save(name(day), ContentFile(data))


def set_aside(day: date) -> None:
    """The copy stays as evidence, under a name that nothing reads."""
    default_storage.save(f"{FOLDER}/set-aside/{day}.json", ContentFile(read(day)))
    default_storage.delete(name(day))
