"""Find the installed PostgreSQL programs. As a script, exits with 1 if there are none."""

import os
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

OLDEST_MAJOR = 14

# Debian, Red Hat, Homebrew and Postgres.app keep the server off PATH.
_SYSTEM_FOLDERS = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
    "home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
    "Applications/Postgres.app/Contents/Versions/*/bin",
)


def own_prefix() -> Path:
    """Where scripts/run puts PostgreSQL when it cannot install it for the whole system."""
    if os.geteuid() == 0:
        # The server does not run as root, so it could not read root's home.
        return Path("/opt/open-baccarat/postgresql")
    shared = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
    return shared / "open-baccarat-tools/postgresql"


def installed() -> dict[int, Path]:
    """The folder of programs for each supported major version."""
    found: dict[int, Path] = {}
    for folder in _candidates():
        if all(os.access(folder / name, os.X_OK) for name in ("initdb", "postgres")):
            major = _major(folder / "postgres")
            if major >= OLDEST_MAJOR:
                found.setdefault(major, folder)
    return found


def dumper(server_major: int) -> Path | None:
    """The oldest pg_dump that can read such a server: a newer one may write SQL that the server lacks."""
    found = [folder / "pg_dump" for folder in _candidates() if os.access(folder / "pg_dump", os.X_OK)]
    majors = {program: _major(program) for program in found}
    return min((each for each in found if majors[each] >= server_major), key=majors.__getitem__, default=None)


def _major(program: Path) -> int:
    answer = subprocess.run([program, "--version"], capture_output=True, text=True)
    version = re.search(r"\(PostgreSQL\) (\d+)", answer.stdout)
    return int(version[1]) if version else 0


def _candidates() -> Iterator[Path]:
    if chosen := os.environ.get("CASINO_POSTGRES_BIN"):
        yield Path(chosen).absolute()
        return
    for pattern in _SYSTEM_FOLDERS:
        yield from Path("/").glob(pattern)
    yield own_prefix() / "bin"
    if active := os.environ.get("CONDA_PREFIX"):
        yield Path(active) / "bin"
    yield from (Path(folder).absolute() for folder in os.get_exec_path())


if __name__ == "__main__":
    raise SystemExit(0 if installed() else 1)
