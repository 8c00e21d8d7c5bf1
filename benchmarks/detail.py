"""The bets and cash reports at 100,000 rows and at 1,000,000, and sorting them on screen.

The rows are copies of a little real play, made in SQL: a tenth of them on one day, and the rest on the next. The ledger
is not copied, since these two reports do not read it. Each report is made as CSV and as XLSX by the worker's own job,
in a new process whose peak resident size is the memory shown. The larger workbooks run over into a second sheet, and
take minutes. `detail:csv` or `detail:xlsx` makes only one format, and `detail:200000` sets the larger size.

The screen is timed as it finds the second page of the smaller bets report. Times are the process's own CPU time.
"""

import resource
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import date, timedelta
from itertools import product
from multiprocessing import get_context
from typing import Any

from django.db import connection, transaction
from django.db.models import Model
from django.http import QueryDict

from accounts.calendar import days
from accounts.models import CashMovement, Role
from baccarat.models import Bet, Round
from benchmarks.support import people
from benchmarks.support.casino import running_casino
from benchmarks.support.figures import Figure, none_of, under
from benchmarks.support.history import History
from casino.reports import actions, jobs, sheet
from casino.reports.models import Report

ROWS = 1_000_000
FORMATS = ("csv", "xlsx")
PLAYED_BETS = 2_000
TARGET_RATIO = 1.2
SCREEN_MS = 500
SCREENS = {"sorted by house win": "sort=-house_win", "one player's, sorted": "player={player}&sort=-stake"}
_STRIDE = 1_000_000
"""Between the ids of one copy and the next."""


def measure(*words: str) -> Iterator[Figure]:
    rows = next((int(word) for word in words if word.isdigit()), ROWS)
    formats = [word for word in words if not word.isdigit()] or FORMATS
    with running_casino():
        history = History(PLAYED_BETS, day_count=2)
        history.add_play(PLAYED_BETS)
        first, second = (days.today() - timedelta(days=ago) for ago in (4, 3))
        _load(first, second, rows)
        finance = people.staff(Role.FINANCE)
        for format, kind in product(formats, ("bets", "cash")):
            peaks = []
            for last in (first, second):
                report = actions.draft(kind, first, last, format)
                report.requested_by = finance
                seconds, peak_mb = _apart(_make, report)
                report = Report.objects.latest("pk")
                peaks.append(peak_mb)
                yield none_of(f"Report {kind} as {format}: failed", int(report.status != Report.Status.DONE))
                yield Figure(f"  {report.rows:,} rows", f"{seconds:.1f} s, {peak_mb:.0f} MB")
                if (format, kind, last) == (formats[0], "bets", first):
                    # Done here, it would swell this process, and so every later one that is forked from it.
                    yield from _apart(_screens, report, history.heavy_player.username)
            ratio = peaks[1] / peaks[0]
            yield Figure("  memory grew", f"{ratio:.2f}×", f"at most {TARGET_RATIO}×", ratio <= TARGET_RATIO)


def _load(first: date, second: date, rows: int) -> None:
    def day(model: type[Model]) -> str:
        in_first = rows // 10 // model._default_manager.count()
        return f"CASE WHEN copy <= {in_first} THEN '{first}'::date ELSE '{second}' END"

    def copies(model: type[Model]) -> int:
        return -(-rows // model._default_manager.count())

    played, moved, times = day(Bet), day(CashMovement), copies(Bet)
    settled = {"settled_day": played, "voided_day": "NULL"}
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL session_replication_role = replica; SET LOCAL statement_timeout = 0")
        cursor.execute(_copy(Round, times, "status = 'settled'", shoe_id=_shifted("shoe_id"), **settled))
        cursor.execute(
            _copy(
                Bet, times, "voided_day IS NULL", round_id=_shifted("round_id"), placed_day=played, **settled
            )
        )
        cursor.execute(
            _copy(CashMovement, copies(CashMovement), "true", requested_day=moved, decided_day=moved)
        )
        cursor.execute("ANALYZE")


def _shifted(column: str) -> str:
    return f"{column} + copy::bigint * {_STRIDE}"


def _copy(model: type[Model], times: int, where: str, **changes: str) -> str:
    table, names = model._meta.db_table, [field.column for field in model._meta.concrete_fields]
    values = {name: f'"{name}"' for name in names} | {"id": _shifted("id")} | changes
    return f"""
        INSERT INTO {table} ({", ".join(f'"{name}"' for name in values)})
        SELECT {", ".join(values.values())} FROM generate_series(1, {times}) copy, {table} WHERE {where}
    """


def _apart(work: Callable[..., Any], *args: Any) -> Any:
    connection.close()
    connection.close_pool()  # The child must not share its sockets.
    with ProcessPoolExecutor(1, get_context("fork")) as pool:
        return pool.submit(work, *args).result()


def _make(report: Report) -> tuple[float, float]:
    report.save()
    jobs.run(report.pk)
    used = resource.getrusage(resource.RUSAGE_SELF)
    return used.ru_utime + used.ru_stime, used.ru_maxrss / 1000


def _screens(report: Report, player: str) -> list[Figure]:
    figures = []
    for what, query in SCREENS.items():
        started = time.process_time()
        shown = sheet.of(report, QueryDict(f"page=2&{query.format(player=player)}"))
        if not (shown and shown.rows):
            raise RuntimeError(f"No rows were found for {query}.")
        figures.append(under(f"  on screen, {what}", (time.process_time() - started) * 1000, SCREEN_MS, "ms"))
    return figures
