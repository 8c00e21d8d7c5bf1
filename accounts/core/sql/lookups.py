"""Finding one row by a value, with one statement for all the requests of a group."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import orjson
from django.db.models import Model

from accounts.core import groups
from accounts.core.sql import prepared

M = TypeVar("M", bound=Model)


def lookup(model: type[M], where: str) -> Callable[[str | int], M | None]:
    """`where` is SQL that calls the value `wanted`, and gets it as text. Each request gets its own instance."""
    table = model._meta.db_table
    sql = f"""
        SELECT {prepared.columns(model)} FROM json_array_elements_text(%s::json) WITH ORDINALITY asked (wanted, place)
        LEFT JOIN LATERAL (SELECT * FROM {table} WHERE {where} LIMIT 1) {table} ON true ORDER BY place
    """

    def find_all(values: Sequence[str | int]) -> list[M | None]:
        rows = prepared.rows(sql, [orjson.dumps(values).decode()])
        return [None if row[0] is None else prepared.instance(model, row) for row in rows]

    return groups.gathered(find_all)
