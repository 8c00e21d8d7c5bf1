"""A pack's manifest and its signatures, byte for byte. It needs neither Django nor a database."""

import json
import re
from dataclasses import asdict, dataclass, fields
from datetime import date, timedelta
from typing import Any, TypeVar

FORMAT = 1
MAX_DAYS = 731

# The seals' key signs these too, so each purpose has its own prefix.
_MANIFEST = b"open-baccarat pack\n"
_FILE = b"open-baccarat pack file\n"

T = TypeVar("T")


@dataclass(frozen=True)
class File:
    bytes: int
    sha256: str
    signature: str
    """Each file has its own, so that a changed one can be named even if its hash was changed to fit."""


@dataclass(frozen=True)
class SignOff:
    first_day: date
    last_day: date
    seal: str
    signed_by: str
    signed_at: str
    agreed_by: str
    agreed_at: str
    note: str
    differences: int


@dataclass(frozen=True)
class Manifest:
    format: int
    id: str
    casino: str
    first_day: date
    last_day: date
    currency: str
    decimals: int
    made_at: str
    made_by: str
    key: str
    differences: int
    """How many the casino's own reconciliation found as the pack was made."""
    signed_off: bool
    sign_offs: list[SignOff]
    files: dict[str, File]

    @property
    def days(self) -> list[date]:
        return days_between(self.first_day, self.last_day)

    def to_json(self) -> bytes:
        return json.dumps(asdict(self), indent=2, ensure_ascii=False, default=str).encode() + b"\n"

    @classmethod
    def from_json(cls, given: dict[str, Any]) -> "Manifest":
        """Raises ValueError, which says what is wrong. Fields that this release does not know are ignored."""
        if given.get("format") != FORMAT:
            raise ValueError("is in a format that this release does not know")
        if not isinstance(given.get("sign_offs"), list) or not isinstance(given.get("files"), dict):
            raise ValueError("lacks its files or its sign-offs")
        manifest = _read(
            cls,
            given,
            sign_offs=[_read(SignOff, each) for each in given["sign_offs"]],
            files={name: _read(File, each) for name, each in given["files"].items()},
        )
        if not 0 <= (manifest.last_day - manifest.first_day).days < MAX_DAYS:
            raise ValueError("has an impossible period")
        if not 0 <= manifest.decimals <= 9 or not re.fullmatch("[A-Z]{3}", manifest.currency):
            raise ValueError("has an impossible currency")
        return manifest


def manifest_message(data: bytes) -> bytes:
    return _MANIFEST + data


def file_message(pack_id: str, name: str, sha256: str) -> bytes:
    return _FILE + f"{pack_id}\n{name}\n{sha256}".encode(errors="replace")


def days_between(first: date, last: date) -> list[date]:
    return [first + timedelta(days) for days in range((last - first).days + 1)]


def unsigned_days(days: list[date], sign_offs: list[SignOff]) -> list[date]:
    return [day for day in days if not any(each.first_day <= day <= each.last_day for each in sign_offs)]


def _read(kind: type[T], given: Any, **known: Any) -> T:
    values = dict(known)
    for field in fields(kind):  # type: ignore[arg-type]
        if field.name in known:
            continue
        try:
            value = given[field.name]
            values[field.name] = date.fromisoformat(value) if field.type is date else value
            if type(values[field.name]) is not field.type:
                raise TypeError
        except (KeyError, TypeError, ValueError):
            raise ValueError(f"has no readable {field.name}") from None
    return kind(**values)
