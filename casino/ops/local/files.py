"""Secrets and locks in the data folder."""

import fcntl
import os
import tempfile
from pathlib import Path


def write_secret(path: Path, text: str) -> None:
    """Write a file that only its owner can read, and that a crash never leaves half written."""
    with tempfile.NamedTemporaryFile("w", dir=path.parent, prefix=f".{path.name}.", delete=False) as draft:
        draft.write(f"{text}\n")
        draft.flush()
        os.fsync(draft.fileno())
    Path(draft.name).replace(path)


def try_lock(descriptor: int) -> bool:
    """The kernel drops the lock when the last process holding the descriptor ends, however it ends."""
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
