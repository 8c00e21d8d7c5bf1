"""Reading the books while play goes on."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from django.db import connection, transaction
from psycopg.rows import namedtuple_row

ROWS_PER_FETCH = 2000


class Difference(NamedTuple):
    subject: str
    problem: str

    def __str__(self) -> str:
        return f"{self.subject}: {self.problem}"


def owner(id_column: str) -> str:
    """SQL for the name of a wallet's player. Damaged books may have only the id."""
    return f"coalesce((SELECT username FROM accounts_user WHERE id = {id_column}), 'user ' || {id_column}) AS owner"


@contextmanager
def snapshot(*, read_only: bool = True) -> Iterator[None]:
    """See the database as it stood at one instant. Inside another transaction, see what that one sees."""
    if connection.in_atomic_block:
        yield
        return
    with transaction.atomic():
        with connection.cursor() as cursor:
            access = "READ ONLY" if read_only else "READ WRITE"
            cursor.execute(f"SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, {access}")
            # Every cursor here is read to its end, so plan for all rows and not for the first few.
            cursor.execute("SET LOCAL cursor_tuple_fraction = 1")
        yield


def stream(sql: str, params: Mapping[str, Any] | None = None) -> Iterator[Any]:
    """Named tuples from a server-side cursor, so that memory does not grow with the books."""
    with connection.chunked_cursor() as cursor:
        cursor.cursor.row_factory = namedtuple_row
        cursor.execute(sql, params)
        while rows := cursor.fetchmany(ROWS_PER_FETCH):
            yield from rows
