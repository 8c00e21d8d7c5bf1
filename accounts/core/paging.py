"""Paging by key, so that a page costs the same however deep it lies.

`read` fetches the rows for the site's pages, the API and the back office. They differ only in how an address
gives the position: `before` and `after` (`page` below), `cursor` (`api/paging.py`) or `pk__lt` (admin's lists).
"""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

from django.db.models import F, Max, Min, Model, QuerySet

from accounts.core.refusals import Code, Refusal

M = TypeVar("M", bound=Model)

RECENT_IDS = 10_000


class Slice(NamedTuple):
    rows: list[Any]
    next: Any
    """The `past` that gives the following rows, or None if there are no more."""


class Page(NamedTuple):
    rows: list[Any]
    newer: int | None
    """The `after` of the page before this one, if there is one."""
    older: int | None
    """The `before` of the page after this one, if there is one."""


def read(
    rows: QuerySet[Any, Any], ordering: str, size: int, past: Any = None, *, any_filter: bool = False
) -> Slice:
    """The first `size` rows that lie past a position. `ordering` is a unique key, such as "sequence" or "-pk".

    Pass `any_filter` when paging by "-pk" through rows whose filter may share no index with the id.
    """
    key = ordering.removeprefix("-")
    remaining = {} if past is None else {f"{key}__gt" if key == ordering else f"{key}__lt": past}
    rows = rows.filter(**remaining).order_by(ordering)
    if any_filter and rows.query.has_filters() and rows.model._meta.auto_field:
        found = _newest_matches(rows, size + 1, remaining)
    else:
        found = list(rows[: size + 1])
    return Slice(found[:size], _key_of(found[size - 1], key) if len(found) > size else None)


def page(rows: QuerySet[Any, Any], key: str, query: Mapping[str, Any], size: int) -> Page:
    """Newest first: the rows just `before` or just `after` the key in the query, or else the newest."""
    before, after = position(query, "before"), position(query, "after")
    if after is not None:
        shown, newer = read(rows, key, size, after)
        return Page(shown[::-1], newer, _key_of(shown[0], key) if shown else None)
    shown, older = read(rows, f"-{key}", size, before)
    return Page(shown, _key_of(shown[0], key) if shown and before is not None else None, older)


def _key_of(row: Any, key: str) -> Any:
    return row[key] if isinstance(row, dict) else getattr(row, key)


def _newest_matches(rows: QuerySet[Any], count: int, remaining: Mapping[str, Any]) -> list[Any]:
    """Left to itself, PostgreSQL walks back by id until it has enough, through the whole table if matches are old.

    So it walks only the recent ids here, and finds any older matches through the filter's own index.
    """
    ids = rows.model._base_manager.filter(**remaining).aggregate(first=Min("pk"), last=Max("pk"))
    edge = (ids["last"] or 0) - RECENT_IDS
    found = list(rows.filter(pk__gt=edge)[:count])
    if len(found) < count and ids["last"] and ids["first"] <= edge:
        # Adding zero hides the id's own index from the planner.
        older = rows.alias(plain_id=F("pk") + 0).filter(plain_id__lte=edge).order_by("-plain_id")
        missing = list(older.values_list("pk", flat=True)[: count - len(found)])
        rows.query.clear_where()  # These have passed the filter, which can cost as much to apply again.
        found += rows.filter(pk__in=missing)
    return found


def newest_with(rows: QuerySet[M], **key: int) -> M | None:
    """The row with the highest id among those with these values, which an index must have ahead of the id.

    The last value is matched as a range. With an equality, PostgreSQL may scan back by id through every newer row.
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
