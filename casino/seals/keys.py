"""The private keys. They come from a setting or from the data folder, and never touch the database."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from django.conf import settings

FILE = "seal.key"
NONE_SET = "no key is set in CASINO_SEAL_KEY"


class Unusable(Exception):
    """The message says why, in words for the operator. It never quotes a key."""


def path() -> Path:
    return Path(settings.CASINO_HOME) / FILE


def generate() -> str:
    return secrets.token_hex(32)


def held() -> list[Ed25519PrivateKey]:
    """The first one signs. Any others are earlier keys, which only countersign the change."""
    try:
        text = settings.CASINO_SEAL_KEY or path().read_text()
        return [
            Ed25519PrivateKey.from_private_bytes(bytes.fromhex(key)) for key in text.replace(",", " ").split()
        ]
    except FileNotFoundError:
        return []
    except OSError as error:
        raise Unusable(f"{FILE} cannot be read: {error.strerror}") from None
    except ValueError:
        source = "CASINO_SEAL_KEY" if settings.CASINO_SEAL_KEY else FILE
        raise Unusable(f"{source} must hold keys of 64 hexadecimal digits") from None


def current() -> Ed25519PrivateKey:
    """Only a local casino makes its own. In production, each machine would make a different one."""
    if settings.CASINO_LOCAL and not settings.CASINO_SEAL_KEY and not path().exists():
        adopt(f"{generate()}\n".encode())
    if keys := held():
        return keys[0]
    raise Unusable(NONE_SET)


def export() -> bytes | None:
    """The data folder's key file, if that is what signs."""
    return path().read_bytes() if not settings.CASINO_SEAL_KEY and path().exists() else None


def adopt(data: bytes) -> bool:
    """Store a key file that only its owner can read, unless there is one. Of two at once, one wins whole."""
    path().parent.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.NamedTemporaryFile(dir=path().parent, prefix=f".{FILE}.") as draft,
        suppress(FileExistsError),
    ):
        draft.write(data)
        draft.flush()
        os.fsync(draft.fileno())
        os.link(draft.name, path())
        return True
    return False
