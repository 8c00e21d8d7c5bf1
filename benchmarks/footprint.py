"""The memory of an idle `casino up`, and the bytes that a round adds to the database.

Memory is read ten seconds after a first start, before any visit. It is each process's proportional set size, in
which shared pages count once.

Sixteen players play private rounds of two bets with each kind of shoe, 9,600 by API and 2,400 by page. They play
as many on the first release. The figure is the growth of every table and index, divided by the rounds, with no vacuum
but PostgreSQL's own. It counts idempotency keys and their answers, and leaves out the write-ahead log.
"""

import asyncio
import time
from collections import Counter
from collections.abc import Iterator

import psutil
import psycopg
import uvloop
from django.db import connection

from benchmarks.support import people, release, requests
from benchmarks.support.casino import running_casino
from benchmarks.support.client import Connection
from benchmarks.support.figures import Figure, at_least
from benchmarks.support.load import Request
from benchmarks.support.release import Release
from tests.support.stack import Stack

IDLE_SECONDS = 10
PLAYERS, FUNDS = 16, "100000"
ROUNDS_BY_API, ROUNDS_BY_PAGE = 9600, 2400
LEAST_SAVING_PERCENT = 25
LEAST_BYTES_LISTED = 20


def measure() -> Iterator[Figure]:
    with running_casino() as casino:
        yield from _idle_memory(casino)
        with release.running() as old:  # Only now, or it would share the memory that is measured.
            yield from _storage(casino, old)


def _idle_memory(casino: Stack) -> Iterator[Figure]:
    connection.close()
    connection.close_pool()
    time.sleep(IDLE_SECONDS)
    launcher = psutil.Process(casino.pid)
    parts = {"launcher": [launcher]}
    for child in launcher.children():
        parts.setdefault(_job(child), []).extend([child, *child.children(recursive=True)])
    megabytes = {job: sum(each.memory_full_info().pss for each in part) / 1e6 for job, part in parts.items()}
    yield Figure("Memory when idle", f"{sum(megabytes.values()):,.0f} MB")
    for job, part in parts.items():
        yield Figure(f"  {job}, {len(part)} process{'es' * (len(part) > 1)}", f"{megabytes[job]:,.0f} MB")


def _job(process: psutil.Process) -> str:
    if process.name() == "sh":
        return "watchdogs"
    jobs = (job for job in ("web", "runner", "worker", "beat") if job in process.cmdline())
    return next(jobs, process.name())


def _storage(new: Stack, old: Release) -> Iterator[Figure]:
    players = people.players(PLAYERS, funds=FUNDS)
    tokens, logins = ([sign(each) for each in players] for sign in (people.with_token, people.signed_in))
    old_tokens, old_logins = old.players(PLAYERS, funds=FUNDS)
    for way, rounds, request, clients, old_clients in (
        # Pages first, or their small rows would fill the gaps between the API's large ones and seem to take no space.
        ("page", ROUNDS_BY_PAGE, requests.page_round, logins, old_logins),
        ("API", ROUNDS_BY_API, requests.private_round, tokens, old_tokens),
    ):
        for shoe, reshuffle in (("reshuffled", True), ("dealt-down", False)):
            slug = f"{shoe}-{way.lower()}"
            people.new_table(slug, reshuffle=reshuffle)
            old.new_table(slug, reshuffle=reshuffle)
            now = _growth(new, clients, request(slug), rounds)
            then = _growth(old, old_clients, request(slug), rounds)
            what, saving = f"{shoe}, by {way}", 100 * (1 - now.total() / then.total())
            yield Figure(f"{what}: the release stores", f"{then.total() / rounds:,.0f} bytes")
            yield Figure(f"{what}: this checkout stores", f"{now.total() / rounds:,.0f} bytes")
            if way == "API":
                yield at_least("  less than the release by", saving, LEAST_SAVING_PERCENT, "%")
            else:
                yield Figure("  less than the release by", f"{saving:.1f} %")
            for table, size in now.most_common():
                if size / rounds >= LEAST_BYTES_LISTED:
                    yield Figure(
                        f"  {table}, from {then[table] / rounds:,.0f}", f"{size / rounds:,.0f} bytes"
                    )


def _growth(casino: Stack, clients: list[people.Headers], request: Request, rounds: int) -> Counter[str]:
    """The bytes that so many rounds add to each table with its indexes."""

    async def play(headers: people.Headers) -> None:
        client = await Connection.open(casino.port, headers)
        for _ in range(rounds // PLAYERS):
            status, answer = await request(client)
            while status == 503 and b"overloaded" in answer:  # It was not begun, so it stored nothing.
                await asyncio.sleep(1)
                status, answer = await request(client)
            if status != 200:
                raise RuntimeError(f"A round was answered with {status}: {answer[:200]!r}")
        client.close()

    async def play_all() -> None:
        await asyncio.gather(*map(play, clients))

    before = _sizes(casino)
    uvloop.run(play_all())
    return _sizes(casino) - before


def _sizes(casino: Stack) -> Counter[str]:
    with psycopg.connect(casino.database_url) as database:
        sizes = database.execute("SELECT relname, pg_total_relation_size(relid) FROM pg_stat_user_tables")
        return Counter(dict(sizes.fetchall()))
