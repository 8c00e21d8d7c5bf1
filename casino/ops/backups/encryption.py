"""An encrypted backup: the plain one cut into parts, each an age file (https://age-encryption.org/v1).

A ZIP is not read from start to end. With parts, a restore can seek in it without a plain copy on disk.
The parts are encrypted to a key made for this backup, which lies beside them under the passphrase.
Nothing else reveals that key's public half, so nobody can make a part without the passphrase.
"""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

import pyrage

KEY, PARTS = "key.age", "parts/"
PART_SIZE = 2**20
_README = f"""This is an encrypted backup of a casino. `casino restore` loads it, given its passphrase.

To get the plain backup with the age tool instead, unzip this file and run:

    key=$(age --decrypt {KEY})
    for part in {PARTS}*; do echo "$key" | age --decrypt --identity - "$part"; done >plain.zip
"""


class Locked(Exception):
    """The passphrase did not open the key. The text is age's reason."""


def _part(number: int) -> str:
    return f"{PARTS}{number:08}.age"


class _Writer(io.RawIOBase):
    def __init__(self, envelope: ZipFile, recipient: Any) -> None:
        self.envelope, self.recipient = envelope, recipient
        self.waiting, self.parts = bytearray(), 0

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.waiting += data
        while len(self.waiting) > PART_SIZE:
            self.store_part()
        return len(data)

    def store_part(self) -> None:
        plain = bytes(self.waiting[:PART_SIZE])
        self.envelope.writestr(_part(self.parts), pyrage.encrypt(plain, [self.recipient]))
        del self.waiting[:PART_SIZE]
        self.parts += 1


class _Reader(io.RawIOBase):
    """A part that is changed fails here. One that is missing or out of place fails the plain ZIP's own checks."""

    def __init__(self, envelope: ZipFile, identity: Any) -> None:
        self.envelope, self.identity = envelope, identity
        self.position, self.held = 0, (-1, b"")
        last = sum(name.startswith(PARTS) for name in envelope.namelist()) - 1
        self.part_size = len(self._plain(0))
        self.size = last * self.part_size + len(self._plain(last))

    def _plain(self, number: int) -> bytes:
        if self.held[0] != number:
            try:
                self.held = number, pyrage.decrypt(self.envelope.read(_part(number)), [self.identity])
            except (KeyError, pyrage.DecryptError) as error:
                raise BadZipFile from error
        return self.held[1]

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self.position, self.size)[whence]
        if position < 0:
            raise OSError("That is before the start of the file.")
        self.position = position
        return position

    def readinto(self, buffer: Any) -> int:
        if self.position >= self.size:
            return 0
        number, start = divmod(self.position, self.part_size)
        found = self._plain(number)[start : start + len(buffer)]
        buffer[: len(found)] = found
        self.position += len(found)
        return len(found)


@contextmanager
def encrypting(file: IO[bytes], passphrase: str) -> Iterator[Any]:
    """Gives a file to write the plain backup to."""
    identity = pyrage.x25519.Identity.generate()
    with ZipFile(file, "w") as envelope:
        envelope.writestr("README.txt", _README)
        envelope.writestr(KEY, pyrage.passphrase.encrypt(f"{identity}\n".encode(), passphrase))
        writer = _Writer(envelope, identity.to_public())
        yield writer
        writer.store_part()


def is_encrypted(archive: ZipFile) -> bool:
    return KEY in archive.namelist()


def decrypted(envelope: ZipFile, passphrase: str) -> IO[bytes]:
    """The plain backup, of which only one part is in memory at a time."""
    try:
        key = pyrage.passphrase.decrypt(envelope.read(KEY), passphrase)
    except pyrage.DecryptError as error:
        raise Locked(str(error)) from error
    return io.BufferedReader(_Reader(envelope, pyrage.x25519.Identity.from_str(key.decode().strip())))
