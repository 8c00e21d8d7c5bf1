"""Folders that are slow to make, kept in .pytest_cache for as long as what they were made from is unchanged."""

import fcntl
import shutil
import subprocess
import sysconfig
from hashlib import sha256
from pathlib import Path

CACHE = Path(__file__).resolve().parents[2] / ".pytest_cache" / "kept"


def copy(name, made_from, make, to):
    """Copy the folder that `make(folder)` makes. Processes that start together wait for one of them to make it."""
    packages = sorted(path.name for path in Path(sysconfig.get_path("purelib")).glob("*.dist-info"))
    home = CACHE / name
    folder = home / sha256(repr([packages, made_from]).encode()).hexdigest()[:16]
    CACHE.mkdir(parents=True, exist_ok=True)
    with home.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            shutil.rmtree(home, ignore_errors=True)
            home.mkdir()
            make(to)
            _copy(to, home / "unfinished")
            (home / "unfinished").rename(folder)
        else:
            _copy(folder, to)


def _copy(source, target):
    """Unlike shutil, cp keeps owners, and under root PostgreSQL's files belong to another user."""
    subprocess.run(["cp", "-a", source, target], check=True)
