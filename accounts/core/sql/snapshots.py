"""Reading the database as it stood at one instant, without holding up play."""

from collections.abc import Generator, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.db import connection, transaction
from psycopg.rows import RowFactory, namedtuple_row

ROWS_PER_FETCH = 2000


@contextmanager
def snapshot(*, read_only: bool = True, durable: bool = False, **tuning: str) -> Iterator[None]:
    """A transaction that sees no later commit. `tuning` gives PostgreSQL settings that last until it ends.

    Inside another transaction it sees what that one sees, or raises an error if `durable` is set.
    """
    if connection.in_atomic_block and not durable:
        yield
        return
    with transaction.atomic(durable=durable):
        with connection.cursor() as cursor:
            access = "READ ONLY" if read_only else "READ WRITE"
            cursor.execute(f"SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, {access}")
            # Every cursor here is read to its end, so plan for all rows and not for the first few.
            for name, value in {"cursor_tuple_fraction": "1", **tuning}.items():
                cursor.execute(f"SET LOCAL {name} = %s", [value])
        yield


def stream(
    sql: str, params: Mapping[str, Any] | None = None, row_factory: RowFactory[Any] = namedtuple_row
) -> Generator[Any, None, None]:
    """A query's rows through a server-side cursor, so that memory does not grow with their number."""
    with connection.chunked_cursor() as cursor:
        cursor.cursor.row_factory = row_factory
        cursor.execute(sql, params)
        while rows := cursor.fetchmany(ROWS_PER_FETCH):
            yield from rows
