"""Filtering and sorting a stored report, in memory that does not grow with its rows."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from casino.reports import pages
from casino.reports.layout import TEST_PLAYER, Column, Type

SORTED_ROWS = 10_000
"""How far down a sorted report can be paged, since that many keys are held at once."""

_SORT_KEYS: dict[Type, Callable[[Any], Any]] = {
    Type.TEXT: str.casefold,
    Type.PERCENT: float,
    Type.TIME: datetime.fromisoformat,
}


class Condition(NamedTuple):
    """A row meets it if any of these cells passes. An empty cell never does."""

    columns: Sequence[str]
    passes: Callable[[Any], bool]


class Query(NamedTuple):
    conditions: Sequence[Condition] = ()
    sort: Column | None = None
    descending: bool = False


@dataclass
class Found:
    count: int = 0
    sums: dict[bool, dict[str, int]] = field(default_factory=dict)
    """Of all the rows that match, by whether they are test play."""
    places: list[int] = field(default_factory=list)
    """Those of the page that was asked for, or else of the last."""


def find(stored: pages.Stored, query: Query, page: int, summed: Sequence[str]) -> Found:
    found, size = Found(), pages.ROWS_PER_PAGE
    matches = _matches(stored, query, summed, found)
    if query.sort is None:
        for number, (place, _) in enumerate(matches):
            if number < page * size:
                if number % size == 0:
                    found.places.clear()
                found.places.append(place)
        return found

    as_key = _SORT_KEYS.get(query.sort.type, lambda value: value)
    empty = (-1 if query.descending else 1, 0)  # Last, in either direction.
    best = (heapq.nlargest if query.descending else heapq.nsmallest)(
        min(page * size, SORTED_ROWS),
        matches,
        key=lambda match: empty if match[1] is None else (0, as_key(match[1])),
    )
    found.places = [place for place, _ in best[(len(best) - 1) // size * size :]]
    return found


def _matches(
    stored: pages.Stored, query: Query, summed: Sequence[str], found: Found
) -> Iterator[tuple[int, Any]]:
    """Each matching row's place and its value in the sorted column. They are counted in `found` as they pass."""
    key = query.sort.name if query.sort else TEST_PLAYER.name
    tested = (name for condition in query.conditions for name in condition.columns)
    first = 0
    for block in stored.blocks({key, TEST_PLAYER.name, *summed, *tested}):
        is_test = block[TEST_PLAYER.name]
        left: Sequence[int] = range(len(is_test))
        for names, passes in query.conditions:
            columns = [block[name] for name in names]
            left = [at for at in left if any(each[at] is not None and passes(each[at]) for each in columns)]
        found.count += len(left)
        for line in {is_test[at] for at in left} if summed else ():
            sums = found.sums.setdefault(line, dict.fromkeys(summed, 0))
            in_line = [at for at in left if is_test[at] == line]
            for name in summed:
                sums[name] += sum(map(block[name].__getitem__, in_line))
        yield from ((first + at, block[key][at]) for at in left)
        first += len(is_test)
