"""The same requests against 100,000 stored bets and against 1,000,000.

Two casinos run side by side. Each holds thirty days of play by 200 players, so every player and table has ten times
the history in the larger. Unless a line says otherwise, the requests are those of the heaviest player, who placed
about one bet in twenty and has wager and loss limits; the casino allows one table at a time.

One request goes to each casino in turn, and which goes first alternates. A figure is the median ratio within such
pairs, over 60 pairs after ten to warm up. Both pages of a pair show as many rows.

Each export covers all thirty days. Its time is compared per bet stored or, for a statement, per row. Its memory is
the peak resident size of the worker or, for a statement, of the largest web process.
"""

import asyncio
import statistics
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from multiprocessing import connection as pipes
from multiprocessing import get_context
from typing import NamedTuple

import httpx
import psutil
import uvloop
from django.db.models import Max

from accounts import cashier
from accounts.calendar import days
from accounts.core import money
from accounts.models import House, Role
from accounts.protection import limits
from baccarat.models import Round, Shoe
from benchmarks.support import people, reports, requests
from benchmarks.support.casino import running_casino
from benchmarks.support.client import Connection
from benchmarks.support.figures import Figure, none_of
from benchmarks.support.history import History
from benchmarks.support.load import PATIENCE_SECONDS, Request
from benchmarks.support.people import Headers
from benchmarks.support.reports import Export
from tests.support.stack import Stack

SIZES = (100_000, 1_000_000)
WARM_UP_PAIRS, PAIRS = 10, 60
TARGET_RATIO = 1.2

PAGES = {
    "Lobby": "/",
    "Private table": "/tables/busy/",
    "Shared table": "/tables/shared/",
    "  the player's own part": "/tables/shared/own/",
    "History": "/history/",
    "  at one table": "/history/?table=shared",
    "  at a table never played": "/history/?table=rare",
    "  rounds won": "/history/?outcome=won",
    "  in play: none": "/history/?outcome=in_play",
    "  up to the middle day": "/history/?to={middle_day}",
    "  from the middle day": "/history/?from={middle_day}",
    "  between two days": "/history/?from={first_day}&to={middle_day}",
    "  one round": "/history/{round}/",
    "Link to the previous shoe": "/tables/busy/shoe-before/{shoe}/",
    "Statement": "/wallet/?from={first_day}&to={today}",
    "  its first half": "/wallet/?from={first_day}&to={middle_day}",
    "Account": "/account/",
}
API_READS = {
    "Rounds by API": "/api/v1/rounds/",
    "Statement by API": "/api/v1/statement/?from={first_day}&to={today}",
}


class Site(NamedTuple):
    url: str
    port: int
    pid: int
    logins: dict[str, Headers]
    blanks: dict[str, str]
    """What fills in the addresses above."""


def measure() -> Iterator[Figure]:
    with ExitStack() as running:
        loading = [running.enter_context(_in_own_process(bets)) for bets in SIZES]
        sites = [pipe.recv() for pipe in loading]
        for login, paths in (("heavy page", PAGES), ("heavy API", API_READS)):
            for what, path in paths.items():
                yield _compare(
                    what, sites, login, [requests.get(path.format_map(site.blanks)) for site in sites]
                )
        for who, whose in (("heavy", "heavy player"), ("new", "new player")):
            for route, play in (("API", requests.private_round), ("page", requests.page_round)):
                yield _compare(
                    f"Play by {route}, {whose}", sites, f"{who} {route}", [play("reshuffled") for _ in sites]
                )
        # After that play, so that the shoes listed hold as many bets in one casino as in the other.
        yield _compare("Shoes", sites, "heavy page", [requests.get("/shoes/") for _ in sites])
        for format in ("csv", "xlsx"):
            small, large = (_report(site, format) for site in sites)
            yield from _compare_exports(f"Sessions report as {format}", small, large, SIZES[1] / SIZES[0])
        small, large = map(_statement, sites)
        yield from _compare_exports("Statement as csv", small, large, large.rows / small.rows)


@contextmanager
def _in_own_process(bets: int) -> Iterator[pipes.Connection]:
    """Load a casino, send its Site, and run it until told to stop. Each needs a process for its database."""

    def host() -> None:
        with running_casino() as stack:
            theirs.send(_fill(stack, bets))
            theirs.recv()

    ours, theirs = pipes.Pipe()
    process = get_context("fork").Process(target=host)
    process.start()
    theirs.close()
    try:
        yield ours
    finally:
        if process.is_alive():
            ours.send("stop")
        process.join()


def _fill(stack: Stack, bets: int) -> Site:
    history = History(bets)
    history.grow_to(bets)
    heavy, (new,) = history.heavy_player, people.players(1, funds="5000")
    cashier.deposit(people.staff(Role.CASHIER), heavy.pk, money.from_text("5000"), "Top-up", "benchmark")
    limits.choose(heavy, dict.fromkeys(["monthly_wager", "weekly_loss"], money.MAX_AMOUNT))
    House.objects.update(one_table_at_a_time=True)
    logins = {"finance": people.with_token(people.staff(Role.FINANCE))}
    for who, player in (("heavy", heavy), ("new", new)):
        logins |= {f"{who} API": people.with_token(player), f"{who} page": people.signed_in(player)}
    blanks = {
        "first_day": history.first_day,
        "middle_day": history.first_day + timedelta(days=15),
        "today": days.today(),
        "round": Round.objects.filter(bets__player=heavy).aggregate(last=Max("pk"))["last"],
        "shoe": Shoe.objects.latest("pk").pk,
    }
    return Site(
        stack.url, stack.port, stack.pid, logins, {name: str(value) for name, value in blanks.items()}
    )


def _compare(what: str, sites: list[Site], login: str, asked: list[Request]) -> Figure:
    small, large = uvloop.run(_take_turns(sites, login, asked))
    ratio = statistics.median(ms / base for base, ms in zip(small, large, strict=True))
    return _ratio(f"{what} ({statistics.median(small):.1f}, {statistics.median(large):.1f} ms)", ratio)


async def _take_turns(sites: list[Site], login: str, asked: list[Request]) -> list[list[float]]:
    connections = [await Connection.open(site.port, site.logins[login]) for site in sites]
    times_ms: list[list[float]] = [[], []]
    for pair in range(WARM_UP_PAIRS + PAIRS):
        for size in (0, 1) if pair % 2 else (1, 0):
            started = time.perf_counter()
            status, answer = await asyncio.wait_for(asked[size](connections[size]), PATIENCE_SECONDS)
            times_ms[size].append((time.perf_counter() - started) * 1000)
            if status not in (200, 302):
                raise RuntimeError(f"A request was answered {status}: {answer[:300]!r}")
    for connection in connections:
        connection.close()
    return [each[WARM_UP_PAIRS:] for each in times_ms]


def _report(site: Site, format: str) -> Export:
    period = {"from": site.blanks["first_day"], "to": site.blanks["today"]}
    return reports.make(site.url, site.pid, site.logins["finance"], kind="sessions", format=format, **period)


def _statement(site: Site) -> Export:
    web = next(each for each in psutil.Process(site.pid).children() if "web" in each.cmdline())
    servers = [web, *web.children()]
    url = site.url + "/wallet/statement.csv?from={first_day}&to={today}".format_map(site.blanks)
    started, rows, peak = time.perf_counter(), 0, 0
    with httpx.stream("GET", url, headers=site.logins["heavy page"], timeout=60, trust_env=False) as answer:
        for piece in answer.iter_bytes():
            rows += piece.count(b"\n")
            peak = max(peak, *(server.memory_info().rss for server in servers))
    return Export(answer.is_success, rows, time.perf_counter() - started, peak / 1e6)


def _compare_exports(what: str, small: Export, large: Export, growth: float) -> Iterator[Figure]:
    yield none_of(f"{what}: failed", [small.is_done, large.is_done].count(False))
    yield Figure("  rows", f"{small.rows:,} and {large.rows:,}")
    against_linear = large.seconds / small.seconds / growth
    yield _ratio(f"  time ({small.seconds:.1f}, {large.seconds:.1f} s) against linear", against_linear)
    yield _ratio(f"  memory ({small.peak_mb:.0f}, {large.peak_mb:.0f} MB)", large.peak_mb / small.peak_mb)


def _ratio(what: str, ratio: float) -> Figure:
    return Figure(what, f"{ratio:.2f}×", f"at most {TARGET_RATIO}×", ratio <= TARGET_RATIO)
