"""A real `casino up`, with this process's Django on its database to add data and read the results."""

from collections.abc import Iterator
from contextlib import contextmanager

import environ
from django.conf import settings
from django.db import connection

from casino.ops.home import SECRET_KEY_FILE
from tests.support.stack import Stack

RATE = 100_000
UNLIMITED = {"CASINO_API_RATE": f"{RATE}/s", "CASINO_PAGE_RATE": f"{RATE}/s"}
"""Requests are still counted, against limits that nobody reaches."""


@contextmanager
def running_casino(**env: str) -> Iterator[Stack]:
    """It has no users or tables."""
    with Stack(demo=False, env=UNLIMITED | env) as stack:
        settings.SECRET_KEY = (stack.home / SECRET_KEY_FILE).read_text().strip()
        settings.STATIC_ROOT = stack.home / "static"
        settings.CASINO_API_RATE = settings.CASINO_PAGE_RATE = (RATE, 1)
        given = environ.Env.db_url_config(stack.database_url)
        connection.settings_dict.update({name: given[name] for name in given.keys() - {"ENGINE", "OPTIONS"}})
        try:
            print(f"  On {_durable_database()}", flush=True)
            yield stack
        finally:
            connection.close()
            connection.close_pool()


def _durable_database() -> str:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT current_setting('server_version'), current_setting('fsync'), current_setting('synchronous_commit')"
        )
        version, *durability = cursor.fetchone()
    if durability != ["on", "on"]:
        raise RuntimeError("Figures count only with fsync and synchronous_commit on.")
    return f"PostgreSQL {version.split()[0]}, with fsync on"
