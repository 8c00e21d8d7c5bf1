"""Statements that every bet runs. Each connection parses and plans them once.

Planning a round's statements costs PostgreSQL more than running them, and building them through the ORM
costs more again. Other queries stay unprepared, since their best plan depends on their values.
With CASINO_PREPARED_STATEMENTS off, psycopg sends these same statements unprepared.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, TypeVar

import psycopg
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Model
from django.db.models.base import ModelState

M = TypeVar("M", bound=Model)

IDS = "(SELECT %s::bigint[])::bigint[]"
"""A parameter that is a list of ids. If PostgreSQL could see how many there are, it would plan again each time."""

# Django replaces this with one in Python, which is much slower. Both give UTC, the connection's time zone.
_READ_TIME: Any = psycopg.adapters.get_loader(
    psycopg.adapters.types["timestamptz"].oid, psycopg.pq.Format.TEXT
)


_PLACEHOLDER = re.compile(r"%%|%(?:\((?P<name>\w+)\))?s")


class _Cursor(psycopg.RawCursor[Any]):
    def execute(self, query: Any, params: Any = None, **options: Any) -> "_Cursor":
        text, keys = _numbered(query)
        if not isinstance(params, Mapping) and len(params) != len(keys):
            raise psycopg.ProgrammingError(f"The statement takes {len(keys)} parameters, not {len(params)}.")
        return super().execute(text, [params[key] for key in keys], prepare=True)


@lru_cache(maxsize=1024)
def _numbered(sql: str) -> tuple[bytes, tuple[int | str, ...]]:
    """The statement with `$1` and so on, and the place or name of each parameter.

    psycopg would do this too, but afresh each time for a statement as long as a round's.
    """
    numbers: dict[int | str, int] = {}

    def number(found: re.Match[str]) -> str:
        if found[0] == "%%":
            return "%"
        return f"${numbers.setdefault(found['name'] or len(numbers), len(numbers) + 1)}"

    return _PLACEHOLDER.sub(number, sql).encode(), tuple(numbers)


@lru_cache(maxsize=1024)
def _cursor_for(server: psycopg.Connection[Any], sql: str) -> _Cursor:
    """psycopg keeps a cursor's adapters for as long as it is given the very same string."""
    cursor = _Cursor(server)
    cursor.adapters.register_loader("timestamptz", _READ_TIME)
    return cursor


def rows(sql: str, params: Sequence[Any] | Mapping[str, Any] = ()) -> list[tuple[Any, ...]]:
    """Run a statement that returns rows. Each different text is prepared, so pass every value as a parameter."""
    database = connections[DEFAULT_DB_ALIAS]  # Each use of `connection` would look this up again.
    database.ensure_connection()
    if not isinstance(params, Mapping):
        params = [_as_sent(each) for each in params]
    wrap: Any = database.make_debug_cursor if database.queries_logged else database.make_cursor
    with database.wrap_database_errors:
        cursor = _cursor_for(database.connection, sql)
        wrap(cursor).execute(sql, params)
        return cursor.fetchall()


@cache
def columns(model: type[Model]) -> str:
    """A model's columns, for a SELECT. With `*`, a migration that adds a column would break the statement."""
    return ", ".join(f'{model._meta.db_table}."{field.column}"' for field in model._meta.concrete_fields)


def instance(model: type[M], values: Sequence[Any]) -> M:
    """Build a model instance from a row of `columns(model)`."""
    values = list(values)
    for place, convert in _converters(model):
        values[place] = convert(values[place], None, connection)
    # Built as unpickling builds it, because the model's constructor would take a tenth of a bet's time.
    row = model.__new__(model)
    vars(row).update(zip(_attnames(model), values, strict=True), _state=ModelState())
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    return row


def instances(models: Sequence[type[Model]], values: Sequence[Any]) -> list[Any]:
    """From the columns of several models, side by side. A model that an outer join did not find gives None."""
    found, start = [], 0
    for model in models:
        own = values[start : (start := start + len(model._meta.concrete_fields))]
        found.append(None if own[0] is None else instance(model, own))
    return found


def select(model: type[M], rest: str, *params: object) -> list[M]:
    """Instances of a model. `rest` is what follows its table's name."""
    sql = f"SELECT {columns(model)} FROM {model._meta.db_table} {rest}"
    return [instance(model, row) for row in rows(sql, params)]


def _as_sent(param: Any) -> Any:
    """A list of ids goes as an array's text, because psycopg is slow to adapt a list."""
    if type(param) is list and all(type(each) is int for each in param):
        return "{" + ",".join(map(str, param)) + "}"
    return param


@cache
def _attnames(model: type[Model]) -> list[str]:
    return [field.attname for field in model._meta.concrete_fields]


@cache
def _converters(model: type[Model]) -> list[tuple[int, Any]]:
    fields = enumerate(model._meta.concrete_fields)
    return [(place, field.from_db_value) for place, field in fields if hasattr(field, "from_db_value")]
