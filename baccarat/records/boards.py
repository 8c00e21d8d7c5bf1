"""Which rounds a table's statistics cover, and a process's memory of the boards it has built."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from functools import lru_cache

from accounts.core import prepared
from baccarat.engine.coup import deal
from baccarat.engine.roads import Scoreboard
from baccarat.models import Round, Shoe, Table


class _Kept:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.scoreboard = Scoreboard()
        self.last_round_id = 0


@lru_cache(maxsize=512)
def _kept(table_id: int, voids: int, column: str, value: int | date | None) -> _Kept:
    """A void changes `voids`, and so starts every board of that table afresh."""
    return _Kept()


@contextmanager
def scoreboard(table: Table, shoe: Shoe | None, day: date) -> Iterator[Scoreboard]:
    """The boards that go with this shoe, to read but not to keep. Only new rounds are fetched.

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
    kept = _kept(table.pk, table.voids, column, value)
    rounds = sorted(_settled_after(kept.last_round_id, table, column, value))
    with kept.lock:
        for round_id, cards in rounds:
            if round_id > kept.last_round_id:
                kept.scoreboard.add(deal(cards.split()))
                kept.last_round_id = round_id
        yield kept.scoreboard


def _settled_after(round_id: int, table: Table, column: str, value: int | date) -> list[tuple[int, str]]:
    if isinstance(value, date):
        # Not prepared: a plan made without the id would read the whole casino's day every time.
        newer = Round.objects.filter(table=table, settled_day=value, pk__gt=round_id, status="settled")
        return list(newer.values_list("pk", "cards"))
    # Naming the table here would tempt the planner to its index.
    sql = (
        f"SELECT id, cards FROM baccarat_round WHERE {column} = %s AND id > %s::bigint AND status = 'settled'"
    )
    return prepared.rows(sql, [value, round_id])


def coverage(table: Table, shoe: Shoe | None) -> str:
    if not (shoe.reshuffle if shoe else table.rule_set.reshuffle):
        return "this shoe"
    return "this session" if table.is_private else "today"
