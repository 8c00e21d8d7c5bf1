"""Running PostgreSQL as another user when the casino is started by root."""

import os
import pwd
from contextlib import suppress
from pathlib import Path
from typing import Any

from casino.ops.errors import LaunchError

HAS_PROC = Path("/proc/self/fd").is_dir()


def unprivileged_account() -> pwd.struct_passwd:
    for name in ("postgres", "nobody"):
        with suppress(KeyError):
            return pwd.getpwnam(name)
    raise LaunchError("PostgreSQL does not run as root. Add a user named postgres, or run as another user.")


def as_owner_of(folder: Path) -> dict[str, Any]:
    """Options for subprocess. PostgreSQL refuses root, and must not heed another server's PG* variables."""
    options: dict[str, Any] = {"cwd": "/", "env": {"PATH": os.defpath, "LC_ALL": "C"}}
    if os.geteuid() == 0:
        if folder.stat().st_uid == 0:  # as after root has copied the folder from a backup
            account = unprivileged_account()
            for path in (*folder.rglob("*"), folder):
                os.lchown(path, account.pw_uid, account.pw_gid)
        owner = folder.stat()
        options |= {"user": owner.st_uid, "group": owner.st_gid, "extra_groups": []}
    return options


def reachable(folder: Path, descriptor: int) -> str:
    """A path that the server can open, even if the folder is inside one that it cannot enter, such as /root."""
    return f"/proc/self/fd/{descriptor}" if os.geteuid() == 0 and HAS_PROC else str(folder)
