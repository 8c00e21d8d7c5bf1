"""What a seal is, byte for byte. It needs neither Django nor a database, so that an auditor's tools can use it.

Seals outlive releases, so nothing here may change what it gives for a format that was released.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from datetime import date, datetime
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

import orjson
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

FORMAT = 2
"""That of new seals. It fixes the types of record and their fields, and each seal is checked in its own."""
MAX_STATEMENT = 16_384

# Each purpose has its own prefix, so that no signature can be passed off as another kind.
_SEALING = b"open-baccarat seal\n"
_HANDING_OVER = b"open-baccarat new key\n"
_HEX_32 = re.compile(r"[0-9a-f]{64}")


class Origin(StrEnum):
    CLOSE = "close"
    UPGRADE = "upgrade"
    """The day had closed before the casino made its first seal."""
    LATE = "late"
    """Sealing had begun, but this day had to wait, as for a missing key."""


class Malformed(ValueError):
    """The text is not a seal that this release can read."""


class Section(NamedTuple):
    """A day's records of one type."""

    records: int
    sha256: str


def line(record: Mapping[str, Any]) -> bytes:
    """JSON with sorted keys and no spaces, in UTF-8, and then a line feed."""
    return orjson.dumps(record, option=orjson.OPT_SORT_KEYS | orjson.OPT_APPEND_NEWLINE)


def section(lines: Iterable[bytes]) -> Section:
    count, hasher = 0, hashlib.sha256()
    for each in lines:
        count += 1
        hasher.update(each)
    return Section(count, hasher.hexdigest())


@dataclass(frozen=True)
class Statement:
    """What is signed."""

    format: int
    day: date
    previous: str | None
    """The digest of the day before's seal. The first seal has none, and also covers all that is dated earlier."""
    origin: Origin
    sealed_at: datetime
    key: str
    currency: str
    decimals: int
    time_zone: str
    day_start: str
    sections: Mapping[str, Section]
    """By type of record. A type with no records is left out."""
    withheld: str
    """A salted hash of the audit events that not every reader may know of. It looks the same if there are none."""

    def text(self) -> str:
        sections = {name: each._asdict() for name, each in self.sections.items()}
        return line(asdict(self) | {"sections": sections}).decode().removesuffix("\n")

    @classmethod
    def parse(cls, text: str) -> "Statement":
        """Accepts only the one canonical spelling, so that no two readers can understand a seal differently."""
        try:
            if len(text) > MAX_STATEMENT:
                raise ValueError
            given = orjson.loads(text)
            statement = cls(
                int(given["format"]),
                date.fromisoformat(given["day"]),
                None if given["previous"] is None else _hex(given["previous"]),
                Origin(given["origin"]),
                datetime.fromisoformat(given["sealed_at"]),
                _hex(given["key"]),
                str(given["currency"]),
                int(given["decimals"]),
                str(given["time_zone"]),
                str(given["day_start"]),
                {
                    name: Section(int(it["records"]), _hex(it["sha256"]))
                    for name, it in given["sections"].items()
                },
                _hex(given["withheld"]),
            )
            is_canonical = statement.text() == text
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise Malformed("its seal is unreadable") from error
        if not 1 <= statement.format <= FORMAT:
            raise Malformed(f"its seal is in format {statement.format}, which this release does not know")
        if not is_canonical:
            raise Malformed("its seal is unreadable")
        return statement


@dataclass(frozen=True)
class Signed:
    """A seal as it is stored, mailed and packed."""

    text: str
    signature: str
    countersignature: str = ""
    """On the first seal under a new key, by the key before it, unless that was lost."""

    @cached_property
    def statement(self) -> Statement:
        return Statement.parse(self.text)

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()

    @property
    def is_genuine(self) -> bool:
        """Whether the key that it names signed it. Whether to trust that key is for the caller to say."""
        return verifies(self.statement.key, self.signature, _SEALING + self.text.encode())

    def is_countersigned_by(self, key: str) -> bool:
        return verifies(key, self.countersignature, _HANDING_OVER + self.text.encode())

    def to_json(self) -> bytes:
        """One line, so that a chain is simply its seals one after another."""
        return line(
            {"statement": self.text, "signature": self.signature, "countersignature": self.countersignature}
        )

    @classmethod
    def from_json(cls, data: bytes) -> "Signed":
        try:
            given = orjson.loads(data)
            parts = given["statement"], given["signature"], given["countersignature"]
        except (KeyError, TypeError, ValueError) as error:
            raise Malformed("its seal is unreadable") from error
        if not all(isinstance(part, str) for part in parts):
            raise Malformed("its seal is unreadable")
        Statement.parse(parts[0])
        return cls(*parts)


def public_key(key: Ed25519PrivateKey) -> str:
    return key.public_key().public_bytes_raw().hex()


def sign(statement: Statement, key: Ed25519PrivateKey, former: Ed25519PrivateKey | None = None) -> Signed:
    text = statement.text()
    countersignature = former.sign(_HANDING_OVER + text.encode()).hex() if former else ""
    return Signed(text, key.sign(_SEALING + text.encode()).hex(), countersignature)


def faults(seal: Signed, before: Signed | None) -> Iterator[str]:
    """What is wrong with a seal, or with its link to the one before. Pass None for the first of a chain."""
    now = seal.statement
    if not seal.is_genuine:
        yield "its seal's signature is false"
    if before is None:
        if now.previous is not None:
            yield "the seal before its own is missing"
        return
    then = before.statement
    if (now.day - then.day).days != 1 or now.previous != before.digest:
        yield f"its seal does not follow from that of {then.day}"
    if now.origin == Origin.UPGRADE and then.origin != Origin.UPGRADE:
        yield "its seal is marked as made on upgrade, though sealing had begun"
    if seal.countersignature and not seal.is_countersigned_by(then.key):
        yield "its seal's countersignature is false"


def _hex(value: str) -> str:
    if not _HEX_32.fullmatch(value):
        raise ValueError
    return value


def verifies(key: str, signature: str, message: bytes) -> bool:
    try:
        Ed25519PublicKey.from_public_bytes(bytes.fromhex(key)).verify(bytes.fromhex(signature), message)
    except (InvalidSignature, ValueError):
        return False
    return True
