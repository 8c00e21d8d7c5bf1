"""A real PostgreSQL for each test process, and a clock in it that tests can move."""

import os
import tempfile
from contextlib import contextmanager
from pathlib import Path

import environ
from django.apps import apps
from django.core.management import call_command
from django.core.management.commands import flush
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection

from accounts.calendar.house import adopt_settings
from accounts.core.sql import migrating
from accounts.models import guards
from casino.ops import programs
from casino.ops.local import postgres
from tests.support import kept

# Listed before pg_catalog, this shadows the built-in clock. The product has no switch for it.
MOVABLE_CLOCK = """
    CREATE SCHEMA test_clock;
    CREATE TABLE test_clock.shift AS SELECT interval '0' AS amount;
    CREATE FUNCTION test_clock.clock_timestamp() RETURNS timestamptz VOLATILE LANGUAGE sql
        AS 'SELECT pg_catalog.clock_timestamp() + amount FROM test_clock.shift';
"""
POOL_SIZE = 30
NEVER_EMPTIED = {"auth_permission", "django_content_type"}
SERVER_LOGS = {}
"""By the database's URL."""


def _flush_sql(style, tables, **_):
    """Django empties tables with TRUNCATE, which the guards rightly refuse."""
    emptied = [f'DELETE FROM "{table}"' for table in tables if table not in NEVER_EMPTIED]
    return [
        "; ".join(
            [
                "SET LOCAL session_replication_role = replica",
                *emptied,
                "UPDATE test_clock.shift SET amount = '0'",
            ]
        )
    ]


@contextmanager
def migrated_database():
    options = connection.settings_dict["OPTIONS"]
    options["options"] += " -c search_path=public,test_clock,pg_catalog"
    options["pool"]["max_size"] = POOL_SIZE
    with tempfile.TemporaryDirectory(prefix="casino-db-") as scratch:
        folder = Path(scratch) / "postgres"
        kept.copy("database", _sources(), _migrate, to=folder)
        with _serving(folder) as url:
            emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)
            type(connection.ops).sql_flush = staticmethod(_flush_sql)
            # All else that follows a migration outlasts a flush.
            flush.emit_post_migrate_signal = lambda *_: adopt_settings()
            yield url


def _sources():
    files = [Path(__file__), Path(guards.__file__), Path(migrating.__file__), Path(postgres.__file__)]
    for app in apps.get_app_configs():
        files += sorted(Path(app.path).glob("migrations/*.py"))
    return [programs.installed(), os.geteuid(), [(file.name, file.read_bytes()) for file in files]]


def _migrate(folder):
    with _serving(folder):
        with connection.cursor() as cursor:
            cursor.execute(MOVABLE_CLOCK)
        call_command("migrate", verbosity=0)


@contextmanager
def _serving(folder):
    cluster = postgres.Cluster(folder, durable=False)
    url = cluster.start()
    SERVER_LOGS[url] = cluster.log
    try:
        database = connection.settings_dict
        database.update(environ.Env.db_url_config(url, engine=database["ENGINE"]))
        yield url
    finally:
        connection.close()
        connection.close_pool()
        cluster.stop()


class Clock:
    """The database's clock. It keeps running after it is moved."""

    def advance(self, by):
        with connection.cursor() as cursor:
            cursor.execute("UPDATE test_clock.shift SET amount = amount + %s", [by])

    def set(self, instant):
        with connection.cursor() as cursor:
            cursor.execute(
                "UPDATE test_clock.shift SET amount = "
                "make_interval(secs => extract(epoch FROM %s::timestamptz - pg_catalog.clock_timestamp()))",
                [instant],
            )
