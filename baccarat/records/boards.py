"""Which rounds a table's statistics cover, and each process's cache of the boards that it has built."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from functools import lru_cache
from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy

from accounts.core.sql import prepared
from baccarat.engine.coup import deal
from baccarat.engine.roads import Scoreboard
from baccarat.models import Round, Shoe, Table
from baccarat.models.corrections import STANDING_ROUND, standing_cards

if TYPE_CHECKING:
    from django.utils.functional import _StrPromise as StrPromise

_THIS_SHOE = gettext_lazy("this shoe")
_THIS_SESSION = gettext_lazy("this session")
_TODAY = gettext_lazy("today")


class _CachedBoard:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.scoreboard = Scoreboard()
        self.last_round_id = 0


@lru_cache(maxsize=512)
def _cached_board(table_id: int, voids: int, column: str, value: int | date | None) -> _CachedBoard:
    """The arguments are only the cache's key. A void or a correction changes `voids`, and so rebuilds the boards."""
    return _CachedBoard()


@contextmanager
def scoreboard(table: Table, shoe: Shoe | None, day: date) -> Iterator[Scoreboard]:
    """The boards for this shoe. Threads share them, so read them only inside the `with`. Only new rounds are fetched.

    Call it outside any transaction that settles a round, or a rollback would leave that round on the boards.
    """
    scope: tuple[str, int | date | None]
    if shoe is None or not shoe.reshuffle:
        scope = "shoe_id", shoe.pk if shoe else None
    else:
        scope = ("session_id", shoe.session_id) if table.is_private else ("settled_day", day)
    column, value = scope
    if value is None:
        yield Scoreboard()
        return
    cached = _cached_board(table.pk, table.voids, column, value)
    rounds = sorted(_settled_after(cached.last_round_id, table, column, value))
    with cached.lock:
        for round_id, cards in rounds:
            if round_id > cached.last_round_id:
                cached.scoreboard.add(deal(cards.split()))
                cached.last_round_id = round_id
        yield cached.scoreboard


def _settled_after(round_id: int, table: Table, column: str, value: int | date) -> list[tuple[int, str]]:
    if isinstance(value, date):
        # Not prepared: a plan made without the id would read the whole casino's day every time.
        newer = Round.objects.filter(table=table, settled_day=value, pk__gt=round_id, status="settled")
        return list(newer.values_list("pk", standing_cards()))
    # If this named the table too, PostgreSQL might choose the table's index, which is slower here.
    sql = f"""
        SELECT id, standing_round.cards FROM baccarat_round round, {STANDING_ROUND}
        WHERE {column} = %s AND id > %s::bigint AND status = 'settled'
    """
    return prepared.rows(sql, [value, round_id])


def coverage(table: Table, shoe: Shoe | None) -> "StrPromise":
    if not (shoe.reshuffle if shoe else table.rule_set.reshuffle):
        return _THIS_SHOE
    return _THIS_SESSION if table.is_private else _TODAY
