"""Admin lists, the dashboard and reports, with a million bets stored.

Every list is opened plain, with each search below and with each filter that it offers, and then with each filter
but the day's beside a search for a player or a day. A page's time is the median of three requests; a list's figure is
that of its slowest page. The gaming day is in its last hours, when the dashboard has the most to add up.
"""

import html
import re
import statistics
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from urllib.parse import urlencode

import httpx
from django.conf import settings
from django.contrib import admin
from django.db import connection
from django.urls import reverse

from accounts.calendar import days
from accounts.models import Entry, House, Role
from baccarat.models import Bet, Round, Session, Shoe, ShoeSeed
from benchmarks.support import people, reports
from benchmarks.support.casino import running_casino
from benchmarks.support.figures import Figure, none_of, under
from benchmarks.support.history import History
from casino import books
from casino.reports.kinds import KINDS
from casino.reports.models import Report
from tests.support.stack import Stack

BETS = 1_000_000
PAGE_MS = 300
EXPORT_SECONDS, EXPORT_MB = 30, 200


def measure() -> Iterator[Figure]:
    cut_off = settings.CASINO_DAY_START = (
        (datetime.now(UTC) + timedelta(hours=2)).time().replace(minute=0, second=0, microsecond=0)
    )
    with running_casino(CASINO_DAY_START=f"{cut_off:%H:%M}") as stack:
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
    headers = people.signed_in(people.staff(Role.ADMIN))
    with httpx.Client(base_url=stack.url, headers=headers, timeout=60, trust_env=False) as client:
        yield under("Dashboard", _time(client, reverse("admin:index")), PAGE_MS, "ms")
        player_page = reverse("admin:accounts_wallet_change", args=[history.heavy_player.pk])
        yield Figure("The page of a player with 5% of all bets", f"{_time(client, player_page):,.1f} ms")
        for model in admin.site._registry:
            if model is House:  # One row, and no list.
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


def _time(client: httpx.Client, url: str) -> float:
    answers = [client.get(url).raise_for_status() for _ in range(3)]
    return statistics.median(answer.elapsed.total_seconds() * 1000 for answer in answers)


def _reports(stack: Stack, history: History) -> Iterator[Figure]:
    token, failed = people.with_token(people.staff(Role.FINANCE)), 0
    period = {"from": str(history.first_day), "to": str(days.today())}
    # Sessions go first, so that the worker's memory is theirs alone.
    for kind in sorted(KINDS, key=lambda kind: kind != "sessions"):
        for format in Report.Format.values:
            made = reports.make(stack.url, stack.pid, token, kind=kind, format=format, **period)
            what = f"Report {kind}, {made.rows:,} rows as {format}"
            failed += not made.is_done
            if kind == "sessions":
                yield under(what, made.seconds, EXPORT_SECONDS, "s")
                yield under("  the worker's peak memory", made.peak_mb, EXPORT_MB, "MB")
            else:
                yield Figure(what, f"{made.seconds:,.1f} s")
    yield none_of("Reports not made", failed)
