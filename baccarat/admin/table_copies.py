"""What Copy table carries over to the form for a new table, besides the terms."""

from itertools import count
from typing import Any

from baccarat import tables
from baccarat.models import Table

_NEVER_SHARED = ("name", "names", "slug", "video_url")
_LONGEST_NAME = 60


def copied_settings(original: Table) -> dict[str, Any]:
    shared = (name for name in ("mode", *tables.SETTINGS) if name not in _NEVER_SHARED)
    values = {name: original.serializable_value(name) for name in shared}
    return values | {"name": _next_name(original.name), "reason": f"Copied from {original}"}


def _next_name(name: str) -> str:
    """Salon gives Salon 2, and Salon 2 gives Salon 3, unless that is taken."""
    stem, _, number = name.rpartition(" ")
    stem, last = (stem, int(number)) if stem and number.isdecimal() and len(number) < 5 else (name, 1)
    taken = {each.casefold() for each in Table.objects.values_list("name", flat=True)}
    names = (f"{stem[: _LONGEST_NAME - 1 - len(str(each))]} {each}" for each in count(last + 1))
    return next(each for each in names if each.casefold() not in taken)
