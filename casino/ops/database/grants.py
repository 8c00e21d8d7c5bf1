"""Rights for a database role that runs the casino and owns nothing, and so cannot switch a trigger off."""

from django.db import connection, transaction
from psycopg.sql import SQL, Identifier

from casino.ops.errors import LaunchError

_RIGHTS = """
    GRANT USAGE ON SCHEMA {schema} TO {role};
    GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA {schema} TO {role};
    GRANT SELECT, USAGE ON ALL SEQUENCES IN SCHEMA {schema} TO {role};
    ALTER DEFAULT PRIVILEGES FOR ROLE {owner} IN SCHEMA {schema}
        GRANT SELECT, INSERT, UPDATE, DELETE ON TABLES TO {role};
    ALTER DEFAULT PRIVILEGES FOR ROLE {owner} IN SCHEMA {schema} GRANT SELECT, USAGE ON SEQUENCES TO {role};
"""
_CAN_ACT_AS_OWNER = """
    SELECT pg_has_role(pg_roles.oid, relowner, 'MEMBER') OR pg_has_role(pg_roles.oid, nspowner, 'MEMBER'),
        pg_has_role(relowner, 'USAGE'), pg_get_userbyid(relowner)
    FROM pg_roles, pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
    WHERE rolname = %s AND pg_class.oid = 'accounts_entry'::regclass
"""


def grant(role: str) -> None:
    """Let the role read and write rows, in the tables of later releases too."""
    with transaction.atomic(), connection.cursor() as cursor:
        found = cursor.execute(_CAN_ACT_AS_OWNER, [role]).fetchone()
        if found is None:
            raise LaunchError(f"There is no database role {role}. Make it first, with CREATE ROLE … LOGIN.")
        role_is_owner, caller_is_owner, owner = found
        if not caller_is_owner:
            raise LaunchError("Only the tables' owner can grant rights. Set DATABASE_URL to that role's.")
        if role_is_owner:
            raise LaunchError(f"{role} can act as the tables' owner, so the guards would not hold it.")
        cursor.execute("SELECT nspname FROM pg_namespace WHERE nspname IN (current_schema, 'pgmq')")
        for (schema,) in cursor.fetchall():
            rights = SQL(_RIGHTS).format(
                schema=Identifier(schema), role=Identifier(role), owner=Identifier(owner)
            )
            cursor.execute(rights.as_string())
        read_only = SQL("REVOKE INSERT, UPDATE, DELETE ON django_migrations FROM {}").format(Identifier(role))
        cursor.execute(read_only.as_string())
