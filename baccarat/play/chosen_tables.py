"""A user's favourite tables, and those that they play side by side. Both are kept with the account, by id."""

from collections.abc import Sequence

from accounts.core.refusals import Code, Refusal
from accounts.models import User
from baccarat import tables
from baccarat.models import Table
from baccarat.play import preferences
from baccarat.records import access
from baccarat.records.guests import Guest

MOST_AT_ONCE = 6
_FAVOURITE, _SIDE_BY_SIDE = "favourite-", "multi"


def favourites(user: User) -> set[int]:
    return {
        int(name.removeprefix(_FAVOURITE))
        for name, is_on in user.preferences.items()
        if name.startswith(_FAVOURITE) and is_on
    }


def set_favourite(user: User, table: Table, is_on: bool) -> None:
    preferences.merge(user, {f"{_FAVOURITE}{table.pk}": is_on})


def side_by_side(user: User, guest: Guest) -> list[Table]:
    """Until the user has chosen, these are the first open tables that admit them, with their favourites ahead."""
    live = Table.objects.exclude(mode=Table.Mode.PRIVATE)
    if (ids := user.preferences.get(_SIDE_BY_SIDE)) is not None:
        return sorted(live.filter(pk__in=ids), key=lambda table: ids.index(table.pk))
    liked = favourites(user)
    admitting = [table for table in live.filter(state=Table.State.OPEN) if not guest.why_shut_out(table)]
    return sorted(admitting, key=lambda table: table.pk not in liked)[:MOST_AT_ONCE]


def named(slugs: Sequence[str]) -> list[Table]:
    """The tables with these slugs, each once, if they can be played side by side."""
    slugs = list(dict.fromkeys(filter(None, slugs)))
    if len(slugs) > MOST_AT_ONCE:
        raise Refusal(Code.INVALID, "Choose at most {most} tables.", field="tables", most=MOST_AT_ONCE)
    found = list(dict.fromkeys(map(access.table, slugs)))
    for table in found:
        tables.require_mode(table, Table.Mode.SHARED, Table.Mode.DEALER)
    return found


def set_side_by_side(user: User, chosen: Sequence[Table]) -> None:
    preferences.merge(user, {_SIDE_BY_SIDE: [table.pk for table in chosen]})
