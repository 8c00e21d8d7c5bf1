"""The dashboard on a busy day, and admin lists and reports with a million bets stored.

The dashboard and the page of the heaviest player are timed with 30,000 bets today and then with 300,000. Each time,
the last 4,000 bets are not yet in the summaries, as just before the job's next run on a very busy floor.

Then a million bets are stored over thirty days. Every list is opened plain, with each search below and with each
filter that it offers, and then with each filter but the day's beside a search for a player or a day. A page's time is
the median of three requests; a list's figure is that of its slowest page.
The gaming day is in its last hours, when the dashboard has the most to add up.
"""

import html
import re
import statistics
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from urllib.parse import urlencode

import httpx
from django.conf import settings
from django.contrib import admin
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.urls import reverse

from accounts.calendar import days
from accounts.models import Brand, Entry, House, Role
from baccarat import summaries
from baccarat.models import Bet, Round, Session, Shoe, ShoeSeed, SummaryMark
from baccarat.models.tables import rule_set
from benchmarks.support import cases, people, reports
from benchmarks.support.casino import running_casino
from benchmarks.support.figures import Figure, none_of, under
from benchmarks.support.history import History
from casino import books
from casino.books.summaries import check_summaries
from casino.reports.kinds import DAILY_KINDS, KINDS
from tests.support.stack import Stack

BETS = 1_000_000
BETS_TODAY, NOT_SUMMARISED = (30_000, 300_000), 4000
PAGE_MS, FLAT = 300, 1.5
EXPORT_SECONDS, EXPORT_MB = 30, 200


def measure(*words: str) -> Iterator[Figure]:
    parts = {"today": _busy_day, "history": _long_history}
    for name in cases.chosen(parts, words):
        rule_set.cache_clear()  # Each part has a casino of its own, which uses the same ids.
        yield from parts[name]()


@contextmanager
def _casino_late_in_the_day() -> Iterator[Stack]:
    cut_off = settings.CASINO_DAY_START = (
        (datetime.now(UTC) + timedelta(hours=2)).time().replace(minute=0, second=0, microsecond=0)
    )
    with running_casino(CASINO_DAY_START=f"{cut_off:%H:%M}") as stack:
        yield stack


def _busy_day() -> Iterator[Figure]:
    with _casino_late_in_the_day() as stack, _as_admin(stack) as client:
        history = History(BETS_TODAY[-1], day_count=1)
        pages = {
            "Dashboard": reverse("admin:index"),
            "A heavy player's page": reverse("admin:accounts_wallet_change", args=[history.heavy_player.pk]),
        }
        times: dict[str, list[float]] = {name: [] for name in pages}
        for bets in BETS_TODAY:
            history.grow_to(bets - NOT_SUMMARISED)
            with _summaries_held_back():
                history.add_play(bets)
                for name, url in pages.items():
                    times[name].append(ms := _time(client, url, tries=15))
                    yield under(f"{name}, with {bets:,} bets today", ms, PAGE_MS, "ms")
        for name, (few, many) in times.items():
            yield under(f"{name}, with ten times the bets", many / few, FLAT, "×")
        yield Figure("The heavy player's bets", f"{history.heavy_player.bets.count():,}")
        summaries.discard()
        with _summaries_held_back():
            for name, url in pages.items():
                yield Figure(f"{name}, with no summaries at all", f"{_time(client, url):,.1f} ms")
        started = time.perf_counter()
        summaries.catch_up()
        yield Figure("Time to summarise the day", f"{time.perf_counter() - started:,.1f} s")
        yield none_of("Days whose summaries differ from their bets", len(list(check_summaries())))


@contextmanager
def _summaries_held_back() -> Iterator[None]:
    """Hold the lock that the worker's job needs."""
    with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as other, other.cursor() as cursor:
        cursor.execute("BEGIN; SET LOCAL idle_in_transaction_session_timeout = 0")
        cursor.execute(f"SELECT FROM {SummaryMark._meta.db_table} FOR UPDATE")
        yield
        cursor.execute("ROLLBACK")


def _as_admin(stack: Stack) -> httpx.Client:
    headers = people.signed_in(people.staff(Role.ADMIN))
    return httpx.Client(base_url=stack.url, headers=headers, timeout=60, trust_env=False)


def _long_history() -> Iterator[Figure]:
    with _casino_late_in_the_day() as stack:
        history = History(BETS)
        history.grow_to(BETS)
        yield Figure("Bets stored", f"{Bet.objects.count():,}")
        yield Figure("  of them today", f"{Bet.objects.filter(settled_day=days.today()).count():,}")
        yield from _reconcile()
        yield Figure("Stored per round, with indexes", f"{_bytes_per_round():,.0f} bytes")
        yield from _pages(stack, history)
        yield from _reports(stack, history)


def _reconcile() -> Iterator[Figure]:
    started = time.perf_counter()
    yield none_of("Differences in the books", len(books.reconcile()))
    yield Figure("  time to reconcile", f"{time.perf_counter() - started:,.1f} s")


def _bytes_per_round() -> float:
    tables = [model._meta.db_table for model in (Round, Bet, Entry, Session, Shoe, ShoeSeed)]
    with connection.cursor() as cursor:
        cursor.execute("SELECT sum(pg_total_relation_size(name)) FROM unnest(%s::text[]) name", [tables])
        return int(cursor.fetchone()[0]) / Round.objects.count()


def _pages(stack: Stack, history: History) -> Iterator[Figure]:
    terms = [
        history.heavy_player.username,
        history.players[50].username,
        history.rare_player.username,
        history.busy_table.slug,
        history.rare_table.slug,
        history.first_day,
        days.today(),
        1,
        "nothing",
    ]
    searches = [f"?{urlencode({'q': term})}" for term in terms]
    with _as_admin(stack) as client:
        yield under("Dashboard", _time(client, reverse("admin:index")), PAGE_MS, "ms")
        player_page = reverse("admin:accounts_wallet_change", args=[history.heavy_player.pk])
        yield under("The page of a player with 5% of all bets", _time(client, player_page), PAGE_MS, "ms")
        for model in admin.site._registry:
            if model in (Brand, House):  # One row, and no list.
                continue
            path = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
            offered = [*map(html.unescape, re.findall(r'href="(\?[^"]+)"', client.get(path).text))]
            paired = [
                f"{query}&q={term}"
                for query in offered
                if "__exact=" in query
                for term in (history.heavy_player.username, history.first_day)
            ]
            queries = {"", *searches, *offered, *paired}
            ms, query = max((_time(client, path + query), query) for query in queries)
            yield under(f"{model._meta.verbose_name_plural.capitalize()} {query}", ms, PAGE_MS, "ms")


def _time(client: httpx.Client, url: str, tries: int = 3) -> float:
    answers = [client.get(url).raise_for_status() for _ in range(tries)]
    return statistics.median(answer.elapsed.total_seconds() * 1000 for answer in answers)


def _reports(stack: Stack, history: History) -> Iterator[Figure]:
    token, failed = people.with_token(people.staff(Role.FINANCE)), 0
    period = {"from": str(history.first_day), "to": str(days.today())}
    # Sessions go first, so that the worker's memory is theirs alone.
    for kind in sorted(DAILY_KINDS, key=lambda kind: kind != "sessions"):
        for format in KINDS[kind].formats:
            made = reports.make(stack.url, stack.pid, token, kind=kind, format=format, **period)
            what = f"Report {kind}, {made.rows:,} rows as {format}"
            failed += not made.is_done
            if kind == "sessions":
                yield under(what, made.seconds, EXPORT_SECONDS, "s")
                yield under("  the worker's peak memory", made.peak_mb, EXPORT_MB, "MB")
            else:
                yield Figure(what, f"{made.seconds:,.1f} s")
    yield none_of("Reports not made", failed)
