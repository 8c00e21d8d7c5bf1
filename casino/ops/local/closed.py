"""The private database, started for one command while the casino is closed."""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import environ
from django.db import connection

from casino.ops import home
from casino.ops.local.files import try_lock
from casino.ops.local.postgres import Cluster


@contextmanager
def private_database() -> Iterator[bool]:
    """Point Django at it, and keep `casino up` out meanwhile. Yields False if `casino up` has it already."""
    folder = home.home()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with ExitStack() as cleanup:
        lock = os.open(folder / "up.lock", os.O_RDWR | os.O_CREAT, 0o600)
        cleanup.callback(os.close, lock)
        if not try_lock(lock):
            yield False
            return
        (folder / "up.lock").write_text(f"a backup or restore (process {os.getpid()})\n")
        cluster = Cluster(folder / "postgres")
        is_new = not cluster.folder.exists()
        try:
            database = connection.settings_dict
            database.update(environ.Env.db_url_config(cluster.start(), engine=database["ENGINE"]))
            yield True
            is_new = False
        finally:
            connection.close()
            connection.close_pool()  # type: ignore[attr-defined]
            cluster.stop()
            if is_new:
                shutil.rmtree(cluster.folder, ignore_errors=True)
