"""Paging by key, newest first, so that a page costs the same however deep it lies."""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

from django.db.models import Model, QuerySet

from accounts.core.refusals import Code, Refusal

M = TypeVar("M", bound=Model)


class Page(NamedTuple):
    rows: list[Any]
    newer: int | None
    """The `after` of the page before this one, if there is one."""
    older: int | None
    """The `before` of the page after this one, if there is one."""


def page(rows: QuerySet[Any, Any], key: str, query: Mapping[str, Any], size: int) -> Page:
    """The rows just `before` or just `after` the key in the query, or else the newest."""
    before, after = position(query, "before"), position(query, "after")
    if after is not None:
        found = list(rows.filter(**{f"{key}__gt": after}).order_by(key)[: size + 1])
        shown, has_newer, has_older = found[:size][::-1], len(found) > size, True
    else:
        rows = rows if before is None else rows.filter(**{f"{key}__lt": before})
        found = list(rows.order_by(f"-{key}")[: size + 1])
        shown, has_newer, has_older = found[:size], before is not None, len(found) > size
    keys = [row[key] if isinstance(row, dict) else getattr(row, key) for row in shown]
    return Page(shown, keys[0] if keys and has_newer else None, keys[-1] if keys and has_older else None)


def newest_with(rows: QuerySet[M], **key: int) -> M | None:
    """The row with the highest id among those with these values, which an index must have ahead of the id.

    Given an equality, PostgreSQL may walk back by id alone, through every newer row. A range keeps it to the index.
    """
    *leading, last = key
    same = {name: key[name] for name in leading} | {f"{last}__gte": key[last], f"{last}__lte": key[last]}
    return rows.filter(**same).order_by(last, "pk").last()


def position(query: Mapping[str, Any], name: str) -> int | None:
    text = query.get(name)
    if not text:
        return None
    if not (text.isascii() and text.isdigit() and len(text) <= 18):
        raise Refusal(Code.INVALID, "There is no such page.", field=name)
    return int(text)
