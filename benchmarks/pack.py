"""Making and verifying the auditor's pack of a month of a million bets.

`pack:100000` takes that many bets instead. The worker's own job and `casino verify_pack` each run in a new process.
Times are that process's CPU time, without PostgreSQL's, and memory is its peak resident size.
"""

import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from subprocess import DEVNULL

import psutil
from django.conf import settings

from accounts.models import Role
from benchmarks.support import people
from benchmarks.support.casino import running_casino
from benchmarks.support.figures import Figure, none_of, under
from benchmarks.support.history import History
from casino.reports import actions
from casino.seals import keys, sealing

PEAK_MB = 300
_MAKE = "from casino.reports import jobs; jobs.run({})"


def measure(bets: str = "1000000") -> Iterator[Figure]:
    settings.CASINO_SEAL_KEY = keys.generate()
    with running_casino(CASINO_SEAL_KEY=settings.CASINO_SEAL_KEY) as stack:
        settings.MEDIA_ROOT = stack.home / "files"
        History(int(bets)).grow_to(int(bets))
        sealed = sealing.seal_due()
        report = actions.draft("pack", sealed[0], sealed[-1], "zip")
        report.requested_by = people.staff(Role.FINANCE)
        report.save()
        yield from _run(
            f"Making the pack of {len(sealed)} days", stack.env, "shell", "-c", _MAKE.format(report.pk)
        )
        report.refresh_from_db()
        yield Figure("  its size", f"{report.file.size / 1e6:,.0f} MB")
        yield from _run("Verifying it", stack.env, "verify_pack", report.file.path)


def _run(title: str, env: dict[str, str], *command: str) -> Iterator[Figure]:
    peak, seconds = 0, 0.0
    with psutil.Popen([sys.executable, "-m", "casino", *command], env=env, stdout=DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak, seconds = max(peak, process.memory_info().rss), sum(process.cpu_times()[:2])
            time.sleep(0.1)
    yield Figure(title, f"{seconds:,.1f} s")
    yield under("  its peak memory", peak / 1e6, PEAK_MB, "MB")
    yield none_of("  its exit status", process.returncode)
