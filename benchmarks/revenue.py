"""The revenue pages for a year with 5 million bets.

The year has 20 tables, 10,000 players and 30 dealers, and about a million lines. A partner has 500 of the players.
The year ends today, whose bets are not summarised, and the year before it is empty. A page's time is the median of five
requests. `revenue:100000` stores that many bets instead.
"""

import statistics
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

import httpx
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.urls import reverse

from accounts.calendar import days
from accounts.core.refusals import Refusal
from accounts.core.sql.snapshots import snapshot
from accounts.models import Role, User
from baccarat.models import Bet, Table
from benchmarks.support import people, year_of_bets
from benchmarks.support.casino import running_casino
from benchmarks.support.figures import Figure, none_of, under
from casino.books.revenue import check_revenue
from casino.partners.models import Partner
from casino.revenue import keeping
from casino.revenue.models import RevenueLine
from casino.revenue.scope import GROUPINGS, NO_PARTNER

BETS = 5_000_000
PAGE_MS = 500


def measure(*words: str) -> Iterator[Figure]:
    with running_casino() as stack, _other_jobs_held_back():
        with connection.cursor() as cursor:
            cursor.execute("SET statement_timeout = 0")
        year = {"first": str(year_of_bets.store(int(words[0]) if words else BETS)), "last": str(days.today())}
        yield from _fill_in()
        yield Figure("Bets stored", f"{Bet.objects.count():,}")
        narrowed = {
            "table": str(Table.objects.earliest("pk").pk),
            "player": "player1",
            "dealer": str(User.objects.get(username="dealer0").pk),
            "shift": "Night",
            "partner": str(Partner.objects.get().pk),
        }
        overview, headers = reverse("revenue:overview"), people.signed_in(people.staff(Role.FINANCE))
        with httpx.Client(base_url=stack.url, headers=headers, timeout=60, trust_env=False) as client:
            for by in GROUPINGS:
                yield under(f"The year by {by}", _time(client, overview, year | {"by": by}), PAGE_MS, "ms")
            for name, value in narrowed.items():
                yield under(
                    f"The year of one {name}", _time(client, overview, year | {name: value}), PAGE_MS, "ms"
                )
            own = year | {"partner": str(NO_PARTNER)}
            yield under("The year of the house's own players", _time(client, overview, own), PAGE_MS, "ms")
            yield under(
                "The bets behind the year", _time(client, reverse("revenue:bets"), year), PAGE_MS, "ms"
            )
        started = time.perf_counter()
        with snapshot(jit="off"):
            differences = list(check_revenue(days.today() - 7 * days.ONE_DAY))
        yield none_of("Differences in the last week's summaries", len(differences))
        yield Figure("  time to check them", f"{time.perf_counter() - started:,.1f} s")


@contextmanager
def _other_jobs_held_back() -> Iterator[None]:
    """The dashboard's summaries and the alerts would otherwise work through the whole year meanwhile."""
    with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as other, other.cursor() as cursor:
        cursor.execute("BEGIN; SET LOCAL idle_in_transaction_session_timeout = 0")
        cursor.execute("LOCK baccarat_summarymark, risk_progress IN EXCLUSIVE MODE")
        yield
        cursor.execute("ROLLBACK")


def _fill_in() -> Iterator[Figure]:
    started, is_done = time.perf_counter(), False
    while not is_done:
        with suppress(Refusal):  # The worker's own run has the lock.
            is_done = keeping.catch_up()
    yield Figure("Time to fill the year in", f"{time.perf_counter() - started:,.1f} s")
    yield Figure("Lines stored", f"{RevenueLine.objects.count():,}")
    with connection.cursor() as cursor:
        cursor.execute(
            "VACUUM ANALYZE revenue_revenueline, revenue_floorday, revenue_playermonth, revenue_shiftmonth, "
            "accounts_user, accounts_wallet"
        )


def _time(client: httpx.Client, url: str, query: dict[str, str]) -> float:
    answers = [client.get(url, params=query).raise_for_status() for _ in range(5)]
    return statistics.median(answer.elapsed.total_seconds() * 1000 for answer in answers)
