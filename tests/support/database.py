"""A real PostgreSQL for each test process, and a clock in it that tests can move."""

import tempfile
from contextlib import contextmanager
from pathlib import Path

import environ
from django.core.management import call_command
from django.db import connection

from casino.ops.local.postgres import Cluster

# Listed before pg_catalog, this shadows the built-in clock. The product has no switch for it.
MOVABLE_CLOCK = """
    CREATE SCHEMA test_clock;
    CREATE TABLE test_clock.shift AS SELECT interval '0' AS amount;
    CREATE FUNCTION test_clock.clock_timestamp() RETURNS timestamptz VOLATILE LANGUAGE sql
        AS 'SELECT pg_catalog.clock_timestamp() + amount FROM test_clock.shift';
"""
POOL_SIZE = 30
SERVER_LOGS = {}
"""By the database's URL."""


def _flush_sql(style, tables, **_):
    """Django empties tables with TRUNCATE, which the guards rightly refuse."""
    emptied = [f'DELETE FROM "{table}"' for table in tables]
    return [
        "SET LOCAL session_replication_role = replica",
        *emptied,
        "UPDATE test_clock.shift SET amount = '0'",
    ]


@contextmanager
def migrated_database():
    with tempfile.TemporaryDirectory(prefix="casino-db-") as folder:
        cluster = Cluster(Path(folder) / "postgres", durable=False)
        url = cluster.start()
        SERVER_LOGS[url] = cluster.log
        try:
            database = connection.settings_dict
            database.update(environ.Env.db_url_config(url, engine=database["ENGINE"]))
            database["OPTIONS"]["options"] += " -c search_path=public,test_clock,pg_catalog"
            database["OPTIONS"]["pool"]["max_size"] = POOL_SIZE
            with connection.cursor() as cursor:
                cursor.execute(MOVABLE_CLOCK)
            call_command("migrate", verbosity=0)
            type(connection.ops).sql_flush = staticmethod(_flush_sql)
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
