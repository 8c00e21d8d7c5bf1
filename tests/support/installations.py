"""A second database on the test server, to restore a backup into."""

import secrets
import sys
from contextlib import contextmanager

import psycopg
from django.contrib.contenttypes.models import ContentType
from django.db import connection

from accounts.core import currency
from casino.ops.backups import archive
from casino.ops.backups.restore import require_fit, restore


@contextmanager
def empty(server_url, settings, folder, *, copy_of="template1"):
    """Gives the database's name, which a later one can be a `copy_of`."""
    before, name = connection.settings_dict["NAME"], f"restored_{secrets.token_hex(4)}"
    with psycopg.connect(server_url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name} TEMPLATE {copy_of}")
    settings.MEDIA_ROOT = folder / name
    point_at(NAME=name)
    try:
        yield name
    finally:
        point_at(NAME=before)


def point_at(**database):
    """A process serves one database all its life and keeps rows by id, so it must forget them all."""
    connection.close()
    connection.settings_dict.update(
        database
    )  # First, since a lane's thread may make a new pool at any moment.
    connection.close_pool()
    ContentType.objects.clear_cache()
    currency.forget()
    for name, module in list(sys.modules.items()):
        if name.startswith(("accounts.", "baccarat.", "casino.")) and not name.startswith("baccarat.engine"):
            for value in list(vars(module).values()):
                if type(value).__name__ == "_lru_cache_wrapper" and value.__module__ == name:
                    value.cache_clear()


def load(file, passphrase=""):
    with archive.reading(file, lambda: passphrase) as (contents, manifest):
        require_fit(manifest)
        return restore(contents, manifest)
