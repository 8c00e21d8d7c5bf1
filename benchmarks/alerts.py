"""The detectors, on 500 honest players and 21 planted cheats over 14 days, at the default thresholds.

`alerts:7,8` runs those seeds instead. The detectors were tuned on seeds below 100, so only others are a fair test.
"""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from baccarat.models import Bet
from benchmarks.support.figures import Figure, none_of, under
from benchmarks.support.surveillance import trial
from benchmarks.support.surveillance.cheats import CROOKED_TABLE, LATE_TABLE
from benchmarks.support.surveillance.people import Plan
from tests.support.database import migrated_database

PLAN = Plan(honest=500, days=14, tables=(CROOKED_TABLE, LATE_TABLE, "north", "south"))
SEEDS = ("101", "102", "103")
ROUNDS_BETWEEN_JOBS = 40


def _figures(seed: int) -> list[Figure]:
    with migrated_database():
        outcome = trial.run(seed, PLAN, ROUNDS_BETWEEN_JOBS)
        bets = Bet.objects.count()
    by_kind = Counter(kind for _, kinds in outcome.flagged for kind in kinds)
    # That alert states a fact, so it is due for an honest player too.
    suspected = sum(kinds != {"cash_total"} for _, kinds in outcome.flagged)
    return [
        Figure(f"Seed {seed}: bets", f"{bets:,}"),
        Figure("Cheats found", f"{len(outcome.found)}"),
        none_of("Cheats missed", len(outcome.missed)),
        *(Figure(f"  {cheat}", "missed") for cheat in outcome.missed),
        under("Honest players flagged", 100 * len(outcome.flagged) / PLAN.honest, 1, "%"),
        *(Figure(f"  for {kind}", f"{count}") for kind, count in sorted(by_kind.items())),
        Figure("The same, leaving out cash_total", f"{100 * suspected / PLAN.honest:.1f} %"),
    ]


def measure(*seeds: str) -> Iterator[Figure]:
    for seed in seeds or SEEDS:
        # A process caches rows of the one database that it knows.
        with ProcessPoolExecutor(1, get_context("fork")) as process:
            yield from process.submit(_figures, int(seed)).result()
