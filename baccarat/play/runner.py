"""The table runner: a loop over the rounds that are due. Any number of copies may run.

The loop itself only closes betting and turns cards, which waits for no lock. Settling a round and opening one need
wallets and the day gate, and may take long, so other threads do those.
"""

import gc
import logging
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import datetime
from threading import Event
from typing import NamedTuple

from django.db import connection

from accounts.calendar import days
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.core.sql import prepared, stalls
from accounts.core.sql.outages import outage_behind
from accounts.models import Wallet
from baccarat.models import Round, Table
from baccarat.models.tables import why_no_bets
from baccarat.play import reveal
from baccarat.rounds import countdown, grace, lifecycle

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.1
RETRY_SECONDS = 1.0
LOOK_SECONDS = 1.0
WALLET_SECONDS = 0.25
"""How long a settlement waits for a wallet, before it gives its thread to another table."""
THREADS = 4
THREADS_FOR_RETRIES = 2

_DUE_OR_WITHOUT_A_ROUND = """
    SELECT t.id, t.state, round.id IS NOT NULL, (SELECT stopped_reason <> '' FROM accounts_house)
    FROM baccarat_table t
    LEFT JOIN LATERAL (
        SELECT id, status,
            due_at + CASE WHEN status = 'open' AND t.mode = 'shared' THEN %s::interval ELSE '0' END AS due_at
        FROM baccarat_round WHERE table_id = t.id AND status IN ('open', 'closed') LIMIT 1
    ) round ON true
    WHERE t.mode = 'shared' AND (round.due_at <= clock_timestamp() OR round.id IS NULL)
        OR t.mode = 'dealer' AND round.status = 'open' AND round.due_at <= clock_timestamp()
    ORDER BY round.due_at
"""


def calm_the_collector() -> None:
    """A large settlement makes 100,000 objects. By default, searching them for garbage takes a quarter of its time."""
    gc.freeze()
    gc.set_threshold(50_000)


def due_tables() -> list[int]:
    """Tables whose round's time is up, and shared tables that take bets and have no round to take them on."""
    return [
        table_id
        for table_id, state, is_due, all_stopped in prepared.rows(_DUE_OR_WITHOUT_A_ROUND, [grace.SHORTEST])
        if is_due or not why_no_bets(state, all_stopped=all_stopped)
    ]


@action
def advance(table_id: int, *, wallet_seconds: float | None = None) -> None:
    """Take a table's next step, if it is due and no other transaction has the table locked."""
    if not (table := lifecycle.lock_if_free(table_id)):
        return
    round, now = lifecycle.round_in_play(table), days.now()
    if table.mode == Table.Mode.DEALER:
        _count_down(round)
    elif round is None:
        lifecycle.follow_settings(table_id)
    elif _is_due(round, now):
        reveal.step(round, now, wallet_seconds=wallet_seconds)


@action
def _advance_if_quick(table_id: int) -> bool:
    """Like `advance`, but gives False instead of settling or opening a round."""
    if table := lifecycle.lock_if_free(table_id):
        round, now = lifecycle.round_in_play(table), days.now()
        if table.mode == Table.Mode.DEALER:
            _count_down(round)
        elif round is None:
            return False
        elif _is_due(round, now):
            if reveal.is_over(round):
                return False
            reveal.step(round, now)
    return True


def _count_down(round: Round | None) -> None:
    """Closing betting is all that the runner does at a dealer's table."""
    if round:
        countdown.close_if_due(round)


def _is_due(round: Round, now: datetime) -> bool:
    return round.due_at is not None and round.due_at <= now and not grace.is_deciding(round, now)


def _advance_in_thread(table_id: int) -> None:
    try:
        advance(table_id, wallet_seconds=WALLET_SECONDS)
    finally:
        connection.close()


class _Rest(NamedTuple):
    seconds: float
    until: float


class Runner:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(THREADS, "settling")
        self._under_way: dict[int, Future[None]] = {}
        self._rests: dict[int, _Rest] = {}
        """Of the tables whose last step failed."""
        self._lookout = stalls.Lookout(days.GATE_LOCK, [Table._meta.db_table, Wallet._meta.db_table])
        self._next_look = 0.0

    def tick(self) -> None:
        """Advance every table that is due. One that fails rests for up to a second, so it cannot delay the rest."""
        self._collect()
        due, now = due_tables(), time.monotonic()
        self._rests = {pk: rest for pk, rest in self._rests.items() if pk in due}
        rested = sorted((rest.until, pk) for pk, rest in self._rests.items() if rest.until <= now)
        for table_id in [pk for pk in due if pk not in self._rests] + [pk for _, pk in rested]:
            if table_id not in self._under_way:
                self._start(table_id)
        if now >= self._next_look:
            self._next_look = now + LOOK_SECONDS
            self._lookout.look()

    def run(self, stop: Event, show_life: Callable[[], None] = lambda: None) -> None:
        with self._threads:
            while not stop.wait(TICK_SECONDS):
                show_life()
                try:
                    self.tick()
                except Exception as error:
                    if outage := outage_behind(error):
                        logger.warning("The database is unavailable: %r", outage)
                    else:
                        logger.exception("The runner could not look at the tables")
                    connection.close()
                    stop.wait(RETRY_SECONDS)

    def _start(self, table_id: int) -> None:
        # Tables that are held up by a wallet must leave threads for those that are not.
        if table_id in self._rests and len(self._rests.keys() & self._under_way) >= THREADS_FOR_RETRIES:
            return
        try:
            if not _advance_if_quick(table_id):
                self._under_way[table_id] = self._threads.submit(_advance_in_thread, table_id)
        except Exception as error:
            if outage_behind(error):
                raise
            self._rest(table_id, error)

    def _collect(self) -> None:
        for table_id in [pk for pk, step in self._under_way.items() if step.done()]:
            if error := self._under_way.pop(table_id).exception():
                self._rest(table_id, error)
            else:
                self._rests.pop(table_id, None)

    def _rest(self, table_id: int, error: BaseException) -> None:
        seconds, last = RETRY_SECONDS, self._rests.get(table_id)
        if isinstance(error, Refusal) and error.code == Code.BUSY:
            seconds = min(2 * last.seconds if last else TICK_SECONDS, RETRY_SECONDS)
            if last and last.seconds < seconds == RETRY_SECONDS:
                logger.warning("Table %s is held up by a locked wallet, or by the day gate", table_id)
        elif outage := outage_behind(error):
            logger.warning("Table %s lost its connection to the database: %r", table_id, outage)
        else:
            logger.error("Table %s could not be moved on", table_id, exc_info=error)
        self._rests[table_id] = _Rest(seconds, time.monotonic() + seconds)
