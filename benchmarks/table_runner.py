"""One runner at 30 busy shared tables, while a locked wallet holds up one more.

A step's lateness is how long after its time it was last seen waiting. The grace for bets does not count.
"""

import time
from collections.abc import Iterator
from contextlib import suppress
from threading import Event

import psycopg
from django.db import connection

from accounts.core import money
from accounts.core.refusals import Refusal
from accounts.models import User
from baccarat.betting.slips import Slip
from baccarat.models import Round, Table
from baccarat.play import shared
from baccarat.rounds import grace
from benchmarks.support import people
from benchmarks.support.casino import running_casino
from benchmarks.support.figures import Figure, percentile, under
from tests.support.processes import family
from tests.support.running import in_background, wallet_lock

TABLES, BETTORS = 30, 5
SECONDS = 25
TARGET_MS = 500

_LATENESS = """
    SELECT id, due_at, clock_timestamp() - due_at - CASE status WHEN 'open' THEN %s ELSE interval '0' END
    FROM baccarat_round WHERE status IN ('open', 'closed') AND table_id <> %s AND due_at < clock_timestamp()
"""


def measure() -> Iterator[Figure]:
    with running_casino() as casino, psycopg.connect(casino.database_url) as other:
        (runner,) = [each for each in family(casino.pid) if each.cmdline()[-1:] == ["runner"]]
        stuck_player, *players = people.players(TABLES * BETTORS + 1, funds="1000")
        stuck, *tables = (
            people.new_table(f"table{number}", mode=Table.Mode.SHARED, betting_seconds=3, squeeze_seconds=1)
            for number in range(TABLES + 1)
        )
        crowds = {table.pk: players[number::TABLES] for number, table in enumerate(tables)}
        _bet({stuck.pk: [stuck_player]})
        other.execute(wallet_lock(stuck_player))

        def keep_betting(stop: Event) -> None:
            while not stop.wait(0.2):
                _bet(crowds)

        with in_background(keep_betting):
            before = sum(runner.cpu_times()[:2])
            late = _watch(stuck)
            cpu = sum(runner.cpu_times()[:2]) - before
        settled = Round.objects.filter(status=Round.Status.SETTLED).count()
    yield Figure("Steps seen, and rounds settled", f"{len(late)}, {settled}")
    yield Figure("Lateness, p50", f"{percentile(late, 50):,.1f} ms")
    yield under("Lateness, p99", percentile(late, 99), TARGET_MS, "ms")
    yield Figure("The runner's share of one core", f"{cpu / SECONDS:.0%}")


def _bet(crowds: dict[int, list[User]]) -> None:
    for round in Round.objects.filter(table__in=crowds, status=Round.Status.OPEN, due_at=None):
        for number, player in enumerate(crowds[round.table_id]):
            with suppress(Refusal):
                shared.place(
                    player, round.pk, Slip({("player", "banker")[number % 2]: money.from_text("10")})
                )


def _watch(stuck: Table) -> list[float]:
    late, until = {}, time.monotonic() + SECONDS
    with connection.cursor() as cursor:
        while time.monotonic() < until:
            for round_id, due_at, lateness in cursor.execute(
                _LATENESS, [grace.SHORTEST, stuck.pk]
            ).fetchall():
                late[round_id, due_at] = max(lateness.total_seconds() * 1000, 0)
            time.sleep(0.02)
    return list(late.values())
