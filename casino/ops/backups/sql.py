"""The database as SQL: out through pg_dump, and back in through the casino's own connection."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from typing import IO

from django.db import connection
from psycopg.conninfo import make_conninfo

from casino.ops import programs
from casino.ops.errors import LaunchError

_OPTIONS = [
    "--no-password",
    "--no-owner",
    "--no-privileges",
    "--no-comments",
    "--no-tablespaces",
    "--encoding=UTF8",
    # Jobs are requeued from their own rows.
    "--exclude-schema=pgmq",
    # A restore must not bring back a login that ended after the backup.
    "--exclude-table-data=django_session",
    "--exclude-table-data=accounts_tally",
]
_COPY = re.compile(rb"COPY \S+ .*FROM stdin;\n")
# The first two are meant for psql. Servers before 17 lack the setting.
_SKIPPED = (b"\\restrict ", b"\\unrestrict ", b"SET transaction_timeout ")


def dump(into: IO[bytes]) -> None:
    """Write the database as the current transaction sees it."""
    with connection.cursor() as cursor:
        (snapshot,) = cursor.execute("SELECT pg_export_snapshot()").fetchone()
    major = connection.connection.info.server_version // 10_000
    program = programs.dumper(major)
    if program is None:
        raise LaunchError(
            f"A backup needs pg_dump {major} or later. Install it (`apt-get install postgresql-client-{major}`), "
            "or name its folder in CASINO_POSTGRES_BIN."
        )
    # Of several hosts, only the one that this connection reached has the snapshot.
    server = dict(connection.connection.parameters)
    for psycopgs_own in ("context", "cursor_factory", "prepare_threshold", "autocommit"):
        server.pop(psycopgs_own, None)
    # The password goes in the environment, since any user of the machine can read a command line.
    environment = os.environ | ({"PGPASSWORD": server.pop("password")} if "password" in server else {})
    command = [str(program), *_OPTIONS, f"--snapshot={snapshot}", f"--dbname={make_conninfo(**server)}"]
    with tempfile.TemporaryFile("w+", errors="replace") as errors:
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=errors) as process:
            assert process.stdout
            shutil.copyfileobj(process.stdout, into)
        if process.returncode:
            errors.seek(0)
            raise LaunchError(f"The backup failed. {errors.readline().strip() or 'pg_dump was stopped.'}")


def load(script: Iterable[bytes]) -> None:
    """Run a dump inside the current transaction, which neither psql nor pg_restore could join."""
    lines = iter(script)
    statements: list[bytes] = []
    with connection.cursor() as wrapper, connection.wrap_database_errors:
        cursor = wrapper.cursor
        for line in lines:
            if _COPY.fullmatch(line):
                cursor.execute(b"".join(statements), prepare=False)
                statements.clear()
                with cursor.copy(line) as copy:
                    for row in iter(lines.__next__, b"\\.\n"):
                        copy.write(row)
            elif not line.startswith(_SKIPPED):
                statements.append(line)
        cursor.execute(b"".join(statements), prepare=False)
        cursor.execute("RESET search_path; RESET check_function_bodies; RESET row_security")
