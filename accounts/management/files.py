"""Files named on a command line."""

import sys
from contextlib import nullcontext
from pathlib import Path

from django.core.management.base import CommandError


def read_bytes(name: str, megabytes: int, if_larger: str) -> bytes:
    """`-` is standard input."""
    limit = megabytes * 2**20
    try:
        with nullcontext(sys.stdin.buffer) if name == "-" else Path(name).open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise CommandError(f"Cannot read {printable(name)}: {error.strerror}.") from None
    except ValueError:
        raise CommandError(f"Cannot read {printable(name)}: no file can have that name.") from None
    if len(data) > limit:
        raise CommandError(f"{printable(name)} is larger than {megabytes} MB; {if_larger}.")
    return data


def printable(text: str) -> str:
    return text if text.isprintable() else ascii(text)
