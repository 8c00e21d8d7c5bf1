"""Where a backup's passphrase comes from. Never the command line, which every user of the machine can read."""

import getpass
import os
import sys
from argparse import ArgumentParser
from pathlib import Path

from casino.ops.errors import LaunchError

VARIABLE = "CASINO_BACKUP_PASSPHRASE"
MIN_LENGTH = 12


def add_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--passphrase-file", type=Path, metavar="PATH", help=f"its first line is used in place of {VARIABLE}"
    )


def for_backup(file: Path | None, *, encrypt: bool) -> str | None:
    """None for a plain backup. An empty one is refused, so a script that lost its secret writes nothing."""
    passphrase = _given(file)
    if passphrase is None and encrypt:
        passphrase = _typed("Passphrase: ")
        if _typed("The same again: ") != passphrase:
            raise LaunchError("The two passphrases differ, so nothing was written.")
    if passphrase is not None and len(passphrase) < MIN_LENGTH:
        raise LaunchError(f"A passphrase needs at least {MIN_LENGTH} characters, so nothing was written.")
    return passphrase


def for_restore(file: Path | None) -> str:
    return _given(file) or _typed("This backup is encrypted. Passphrase: ")


def _given(file: Path | None) -> str | None:
    # Taken out, so that neither pg_dump nor a database that this command starts inherits it.
    passphrase = os.environ.pop(VARIABLE, None)
    try:
        if file is not None:
            with file.open(encoding="utf-8-sig") as lines:
                return lines.readline().rstrip("\n")
        return passphrase and passphrase.encode().decode()
    except OSError as error:
        # The name is not repeated, in case someone gave the passphrase itself.
        raise LaunchError(f"Cannot read the passphrase's file: {error.strerror}.") from None
    except UnicodeError:
        raise LaunchError("The passphrase is not UTF-8 text.") from None


def _typed(prompt: str) -> str:
    if not sys.stdin.isatty():
        raise LaunchError(
            f"An encrypted backup needs its passphrase. Set {VARIABLE}, give --passphrase-file, or use a terminal."
        )
    try:
        return getpass.getpass(prompt)
    except EOFError:
        raise LaunchError("No passphrase was given.") from None
