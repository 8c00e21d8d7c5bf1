"""The table runner: a plain loop over the rounds that are due. Any number of copies may run."""

import logging
import time
from collections.abc import Callable
from threading import Event

from django.db import InterfaceError, OperationalError, connection

from accounts.calendar import days
from accounts.core.actions import action
from baccarat.models import Table
from baccarat.models.tables import why_no_bets
from baccarat.play import reveal
from baccarat.rounds import grace, lifecycle

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.1
RETRY_SECONDS = 1

_DUE_OR_WITHOUT_A_ROUND = """
    SELECT t.id, t.state, round.id IS NOT NULL, (SELECT stopped_reason <> '' FROM accounts_house)
    FROM baccarat_table t
    LEFT JOIN baccarat_round round ON round.table_id = t.id AND round.status IN ('open', 'closed')
    WHERE t.mode = 'shared' AND (round.due_at <= clock_timestamp() OR round.id IS NULL)
    ORDER BY round.due_at
"""


def due_tables() -> list[int]:
    """Shared tables whose round's time is up, or that take bets and have no round to take them on."""
    with connection.cursor() as cursor:
        cursor.execute(_DUE_OR_WITHOUT_A_ROUND)
        return [
            table_id
            for table_id, state, is_due, all_stopped in cursor.fetchall()
            if is_due or not why_no_bets(state, all_stopped=all_stopped)
        ]


@action
def advance(table_id: int) -> None:
    """Take a table's next step, if it is due and no other transaction has the table locked."""
    table = Table.objects.select_for_update(no_key=True, skip_locked=True).filter(pk=table_id).first()
    if table is None:
        return
    round, now = lifecycle.round_in_play(table), days.now()
    if round is None:
        lifecycle.follow_settings(table_id)
    elif round.due_at and round.due_at <= now and not grace.is_deciding(round, now):
        reveal.step(round, now)


class Runner:
    def __init__(self) -> None:
        self._resting_until: dict[int, float] = {}

    def tick(self) -> None:
        """Advance every table that is due. One that fails is skipped for a second, so it cannot delay the rest."""
        for table_id in due_tables():
            if self._resting_until.get(table_id, 0) > time.monotonic():
                continue
            try:
                advance(table_id)
            except (OperationalError, InterfaceError):
                raise
            except Exception:
                logger.exception("Table %s could not be moved on", table_id)
                self._resting_until[table_id] = time.monotonic() + RETRY_SECONDS

    def run(self, stop: Event, show_life: Callable[[], None] = lambda: None) -> None:
        while not stop.wait(TICK_SECONDS):
            show_life()
            try:
                self.tick()
            except (OperationalError, InterfaceError) as error:
                logger.warning("The database is unavailable: %s", type(error).__name__)
                connection.close()
                stop.wait(RETRY_SECONDS)
