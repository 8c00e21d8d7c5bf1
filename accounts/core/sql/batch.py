"""The rows that play writes, across tables, sent as one SQL statement.

A round touches seven tables. Written one by one through the ORM, the round trips and the query building
cost several times what the database does. The SQL here depends only on which columns are written, never
on how many rows, so settling a thousand bets takes the same statement as settling one.

Only play and imports use this. Everything else saves its rows through the ORM.
"""

from collections import Counter
from collections.abc import Iterable
from datetime import timedelta
from functools import cache, lru_cache
from typing import Any, NamedTuple, TypeVar

import orjson
from django.db import DEFAULT_DB_ALIAS
from django.db.models import Model
from django.db.models.base import ModelState

from accounts.core.sql import prepared

M = TypeVar("M", bound=Model)


class _Write(NamedTuple):
    model: type[Model]
    columns: tuple[str, ...]
    is_insert: bool


class Batch:
    """Rows are written as they stand at `write`: updates first, then inserts in the order added."""

    def __init__(self) -> None:
        self._added: list[Model] = []
        self._changed: dict[Model, tuple[Model, set[str]]] = {}
        self._changed_unsaved: dict[int, Model] = {}

    def add(self, *rows: Model) -> None:
        self._added.extend(rows)

    def change(self, row: Model, **values: Any) -> None:
        """Set fields of a row that is stored already, or that is added to this batch."""
        if unknown := values.keys() - _field_names(type(row)):
            raise TypeError(f"A {row._meta.verbose_name} has no field {', '.join(sorted(unknown))}.")
        if row._state.adding:
            self._changed_unsaved[id(row)] = row
        else:
            first_copy, names = self._changed.setdefault(row, (row, set()))
            if first_copy is not row:
                raise ValueError(f"A batch cannot change two copies of {row}: one would be lost.")
            names.update(values)
        for name, value in values.items():
            setattr(row, name, value)

    def assign_ids(self) -> None:
        """Give the rows added so far their ids, so that other rows can refer to them."""
        waiting = [row for row in self._added if row.pk is None and row._meta.auto_field]
        if not waiting:
            return
        counts = Counter(type(row) for row in waiting)
        (reserved,) = prepared.rows(_reservation(tuple(counts)), list(counts.values()))
        ids = dict(zip(counts, map(iter, reserved), strict=True))
        for row in waiting:
            row.pk = next(ids[type(row)])
        for row in [*self._changed, *self._added]:
            _link(row)

    number = assign_ids  # Its released name.

    def write(self) -> None:
        for missed in self._changed_unsaved.keys() - map(id, self._added):
            name = self._changed_unsaved[missed]._meta.verbose_name
            raise ValueError(f"A {name} was changed, but it is neither stored nor added to the batch.")
        related = [row for row in [*self._changed, *self._added] if vars(row._state).get("fields_cache")]
        if any(map(_awaits_id, related)):
            self.assign_ids()
        for row in related:
            _link(row)
        writes: dict[_Write, list[dict[str, Any]]] = {}
        for row, names in self._changed.values():
            _collect(writes, row, _update_of(type(row), frozenset(names)))
        for row in self._added:
            _collect(writes, row, _insert_of(type(row), row.pk is not None or not row._meta.auto_field))
        if not writes:
            return
        documents = [orjson.dumps(rows, default=_as_literal).decode() for rows in writes.values()]
        (counts,) = prepared.rows(_statement(tuple(writes)), documents)
        for (write, rows), count in zip(writes.items(), counts, strict=True):
            if count != len(rows):
                raise LookupError(
                    f"The batch wrote {count} of {len(rows)} rows of {write.model._meta.db_table}."
                )
        for row in self._added:
            row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
        self._added, self._changed, self._changed_unsaved = [], {}, {}


def new_row(model: type[M], **values: Any) -> M:
    """What `model(**values)` gives, only faster. Play makes a dozen rows for each round."""
    if unknown := values.keys() - _field_names(model):
        raise TypeError(f"A {model._meta.verbose_name} has no field {', '.join(sorted(unknown))}.")
    row, state = model.__new__(model), ModelState()
    state.db = DEFAULT_DB_ALIAS
    defaults, relations = _blank(model)
    for name in relations.intersection(values):
        related = state.fields_cache[name] = values.pop(name)
        values[f"{name}_id"] = related and related.pk
    vars(row).update(defaults, **values, _state=state)
    return row


@cache
def _blank(model: type[Model]) -> tuple[dict[str, Any], frozenset[str]]:
    """All rows share these defaults, so none may be mutable or depend on the time."""
    fields = model._meta.concrete_fields
    return {each.attname: each.get_default() for each in fields}, frozenset(
        each.name for each in fields if each.is_relation
    )


@cache
def _field_names(model: type[Model]) -> frozenset[str]:
    return frozenset(name for field in model._meta.concrete_fields for name in (field.name, field.attname))


def _awaits_id(row: Model) -> bool:
    return any(
        related is not None and related.pk is None and f"{name}_id" in row.__dict__
        for name, related in row._state.fields_cache.items()
    )


def _link(row: Model) -> None:
    """Fill in the keys to rows that had no id yet when they were assigned."""
    values = row.__dict__
    for name, related in row._state.fields_cache.items():
        if related is not None and values.get(f"{name}_id", 0) is None:
            if related.pk is None:
                raise ValueError(f"The {name} of a {row._meta.verbose_name} is not stored or in the batch.")
            values[f"{name}_id"] = related.pk


def _collect(writes: dict[_Write, list[dict[str, Any]]], row: Model, write: _Write) -> None:
    values = row.__dict__
    writes.setdefault(write, []).append({column: values[column] for column in write.columns})


def _as_literal(value: object) -> str:
    if isinstance(value, timedelta):
        return f"{value // timedelta.resolution} microseconds"
    if not isinstance(value, bytes):
        raise TypeError(f"A batch cannot write {type(value).__name__} values.")
    return "\\x" + value.hex()


@lru_cache(maxsize=256)
def _insert_of(model: type[Model], has_id: bool) -> _Write:
    fields = model._meta.concrete_fields
    return _Write(model, tuple(field.attname for field in fields if has_id or not field.primary_key), True)


@lru_cache(maxsize=256)
def _update_of(model: type[Model], names: frozenset[str]) -> _Write:
    changed = [field.attname for field in model._meta.concrete_fields if {field.name, field.attname} & names]
    return _Write(model, (model._meta.pk.attname, *changed), False)


def _listed(pattern: str, columns: Iterable[str]) -> str:
    return ", ".join(pattern.format(column) for column in columns)


@lru_cache(maxsize=256)
def _reservation(models: tuple[type[Model], ...]) -> str:
    # Shown the count, PostgreSQL would plan afresh for each.
    reserve = "ARRAY(SELECT nextval('{0}_id_seq') FROM generate_series(1, (SELECT %s::int)))"
    return f"SELECT {_listed(reserve, [model._meta.db_table for model in models])}"


@lru_cache(maxsize=256)
def _statement(writes: tuple[_Write, ...]) -> str:
    steps = []
    for step, (model, columns, is_insert) in enumerate(writes):
        table = model._meta.db_table
        rows = f"json_populate_recordset(NULL::{table}, %s::json) new"
        # PostgreSQL orders the steps of a WITH only where one reads another.
        in_turn = f"(SELECT count(*) FROM step{step - 1}) >= 0" if step else "true"
        if is_insert:
            names = _listed('"{0}"', columns)
            sql = f"INSERT INTO {table} ({names}) SELECT {names} FROM {rows} WHERE {in_turn}"
        else:
            key, assignments = columns[0], _listed('"{0}" = new."{0}"', columns[1:])
            # ANY rules out a hash join, which would read the whole table to change a row or two.
            matching = f"{table}.{key} = ANY(ARRAY[new.{key}])"
            sql = f"UPDATE {table} SET {assignments} FROM {rows} WHERE {matching} AND {in_turn}"
        steps.append(f"step{step} AS ({sql} RETURNING 1)")
    counts = _listed("(SELECT count(*) FROM step{0})", map(str, range(len(writes))))
    return f"WITH {', '.join(steps)} SELECT {counts}"
