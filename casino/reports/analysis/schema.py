"""Keeping the views in the database, and letting a role read them.

PostgreSQL refuses to alter a column that a view reads. Dropping the views for a migration would also drop their grants
and whatever an analyst has built on them. So each is swapped for a stand-in with the same columns, which reads no table
and raises an error, and is swapped back afterwards.
"""

import hashlib
import logging
from typing import Any

from django.db import ProgrammingError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from psycopg.errors import InsufficientPrivilege
from psycopg.sql import SQL, Identifier

from casino.reports.analysis.views import VIEWS

_VERSION = hashlib.sha256(repr(VIEWS).encode()).hexdigest()
"""Kept as the schema's comment. A backup has no comments, so a restore makes the views afresh."""

_INSTALLED = "SELECT obj_description(oid, 'pg_namespace') FROM pg_namespace WHERE nspname = 'analysis'"
_COLUMNS = """
    SELECT relname,
        string_agg(format('NULL::%%s AS %%I', format_type(atttypid, atttypmod), attname), ', ' ORDER BY attnum)
    FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
    WHERE relnamespace = 'analysis'::regnamespace AND relname = ANY(%s) GROUP BY relname
"""
_UPGRADING = """
    CREATE OR REPLACE FUNCTION analysis.upgrading() RETURNS boolean LANGUAGE plpgsql AS
    $$ BEGIN RAISE 'The casino is being upgraded. These views return when `casino prepare` has finished.'; END $$
"""
_READS_TABLES = """
    SELECT EXISTS (
        SELECT FROM pg_class WHERE relnamespace = to_regnamespace(quote_ident(current_schema)) AND relkind = 'r'
            AND has_any_column_privilege(pg_roles.oid, pg_class.oid, 'SELECT')
    ) FROM pg_roles WHERE rolname = %s
"""
_RIGHTS = """
    GRANT USAGE ON SCHEMA analysis TO {role};
    GRANT SELECT ON ALL TABLES IN SCHEMA analysis TO {role};
    ALTER DEFAULT PRIVILEGES IN SCHEMA analysis GRANT SELECT ON TABLES TO {role};
"""

logger = logging.getLogger(__name__)


class CannotGrant(Exception):
    pass


def stand_aside(plan: Any = None, **_: object) -> None:
    """Before migrations, if there are any to run."""
    if not plan:
        return
    with transaction.atomic(), connection.cursor() as cursor:
        if cursor.execute(_INSTALLED).fetchone() is None:
            return
        cursor.execute(f"{_UPGRADING}; COMMENT ON SCHEMA analysis IS NULL")
        for name, columns in cursor.execute(_COLUMNS, [list(VIEWS)]).fetchall():
            cursor.execute(
                f"CREATE OR REPLACE VIEW analysis.{name} AS SELECT {columns} WHERE analysis.upgrading()"
            )


def install(**_: object) -> None:
    """After migrations. It does nothing if the views are current, or if the tables are not yet."""
    with connection.cursor() as cursor:
        found = cursor.execute(_INSTALLED).fetchone()
        if found == (_VERSION,):
            return
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return
        try:
            with transaction.atomic():
                if found is None:
                    cursor.execute("CREATE SCHEMA analysis")
                for name, query in VIEWS.items():
                    cursor.execute(f"CREATE OR REPLACE VIEW analysis.{name} AS {query}")
                cursor.execute(f"COMMENT ON SCHEMA analysis IS '{_VERSION}'")
        except ProgrammingError as error:
            if not isinstance(error.__cause__, InsufficientPrivilege):
                raise
            # Play needs no view, so this must not keep the casino from starting.
            logger.warning("The analysis views were not made: %s", error)


def grant(role: str) -> None:
    """Let the role read the views, those of later releases too."""
    with transaction.atomic(), connection.cursor() as cursor:
        reads_tables = cursor.execute(_READS_TABLES, [role]).fetchone()
        if reads_tables is None:
            raise CannotGrant(f"There is no database role {role}. Make it first, with CREATE ROLE … LOGIN.")
        if reads_tables[0]:
            raise CannotGrant(f"{role} can read the casino's own tables. Give analysis a role that cannot.")
        owns = "SELECT pg_has_role(nspowner, 'USAGE') FROM pg_namespace WHERE nspname = 'analysis'"
        if cursor.execute(owns).fetchone() != (True,):
            raise CannotGrant(
                "Only the views' owner can grant rights. Set DATABASE_URL to the database's owner."
            )
        cursor.execute(SQL(_RIGHTS).format(role=Identifier(role)).as_string())
