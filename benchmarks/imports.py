"""Importing 10,000 players from a workbook, by command, with a worker killed half-way and a player betting.

Every player has an address, a name, a date of birth, a member number and a balance, and one in fifty is excluded.
The time runs from the command's start to the job's commit, with the approval given at once. A second file is then
imported, during which the worker is killed.
"""

import json
import time
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

import psutil
import xlsxwriter

from accounts.controls import approvals
from accounts.core import money
from accounts.imports.reading import headings
from accounts.models import Entry, PlayerImport, Role, User
from baccarat.betting.slips import Slip
from baccarat.play import private
from benchmarks.support import people
from benchmarks.support.casino import running_casino
from benchmarks.support.figures import Figure, none_of, under
from casino import books
from tests.support.stack import Stack, wait_until

PLAYERS = 10_000
TARGET_SECONDS = 60
PATIENCE_SECONDS = 600


def measure() -> Iterator[Figure]:
    with running_casino() as stack:
        (player,), table = people.players(1, funds="1000000"), people.new_table("private", reshuffle=True)
        slip, file = Slip({"banker": money.from_text("10")}), _workbook(stack.home, "first")
        private.play(player, table, slip)
        started = time.perf_counter()
        job = _approve(stack, file)
        asked, waits = time.perf_counter(), []
        while _is_running(job) and time.perf_counter() < asked + PATIENCE_SECONDS:
            before = time.perf_counter()
            private.play(player, table, slip)
            waits.append(time.perf_counter() - before)
            time.sleep(0.1)
        ended = time.perf_counter()
        yield Figure("The command and the approval", f"{asked - started:,.1f} s")
        yield Figure("The job, with its wait for the worker", f"{ended - asked:,.1f} s")
        yield under("In all", ended - started, TARGET_SECONDS, "s")
        yield under("The slowest bet meanwhile", max(waits) * 1000, 1000, "ms")

        job = _approve(stack, _workbook(stack.home, "second"))
        wait_until(lambda: not _is_running(job) or job.progress >= 75, PATIENCE_SECONDS)
        _kill_worker(stack)
        yield none_of(
            "Players left by the killed worker", User.objects.filter(username__startswith="second").count()
        )
        wait_until(lambda: not _is_running(job), PATIENCE_SECONDS)
        posted = Entry.objects.filter(cash__opening_balance__isnull=False).count()
        yield none_of("Opening balances missing or posted twice", abs(2 * PLAYERS - posted))
        yield none_of("Differences in the books", len(books.reconcile()))


def _workbook(folder: Path, name: str) -> Path:
    file = folder / f"{name}.xlsx"
    with xlsxwriter.Workbook(file, {"default_date_format": "dd/mm/yyyy"}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, [field for field in headings.FIELDS if not field.endswith("_name")])
        for number in range(1, PLAYERS + 1):
            username, born = f"{name}{number}", date(1960, 1, 1) + timedelta(number)
            details = [f"{username}@example.com", f"Member {username}", born, f"{name}-{number:05}"]
            until = "" if number % 50 else date(2099, 1, 1)
            sheet.write_row(number, 0, [username, *details, number * 0.07, until])
    return file


def _approve(stack: Stack, file: Path) -> PlayerImport:
    printed = stack.run("import_players", str(file), "--by", people.staff(Role.ADMIN).username).stdout
    approval = approvals.approve(people.staff(Role.FINANCE), json.loads(printed)["approval"])
    return PlayerImport.objects.get(approval=approval)


def _is_running(job: PlayerImport) -> bool:
    job.refresh_from_db()
    return job.finished_at is None


def _kill_worker(stack: Stack) -> None:
    (worker,) = (each for each in psutil.Process(stack.pid).children() if "worker" in each.cmdline())
    worker.kill()
