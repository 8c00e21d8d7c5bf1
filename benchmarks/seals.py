"""Sealing a month of a million bets, and the full and the daily reconciliation of it.

The thirty days are sealed at once, as on upgrade. The full check is `casino reconcile`, whose memory is sampled ten
times a second. The daily one starts from the last sealed day, so it reads that day and today.
"""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress

import psutil
from django.conf import settings

from baccarat.models import Bet
from benchmarks.support.casino import running_casino
from benchmarks.support.figures import Figure, none_of, under
from benchmarks.support.history import History
from casino import books
from casino.seals import keys, sealing

BETS = 1_000_000
FULL_MB, DAILY_PERCENT = 200, 20


def measure() -> Iterator[Figure]:
    settings.CASINO_SEAL_KEY = keys.generate()
    with running_casino(CASINO_SEAL_KEY=settings.CASINO_SEAL_KEY) as stack:
        settings.MEDIA_ROOT = stack.home / "files"
        History(BETS).grow_to(BETS)

        started = time.perf_counter()
        sealed = sealing.seal_due()
        yield Figure(f"Time to seal {len(sealed)} days", f"{time.perf_counter() - started:,.1f} s")

        started, peak = time.perf_counter(), 0
        command = [sys.executable, "-m", "casino", "reconcile"]
        with psutil.Popen(command, env=stack.env, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None:
                with suppress(psutil.Error):
                    peak = max(peak, process.memory_info().rss)
                time.sleep(0.1)
        full = time.perf_counter() - started
        yield Figure(f"Full check of {Bet.objects.count():,} bets", f"{full:,.1f} s")
        yield under("  its peak memory", peak / 1e6, FULL_MB, "MB")
        yield none_of("  its exit status", process.returncode)

        started = time.perf_counter()
        differences = books.reconcile(since=sealed[-1])
        daily = time.perf_counter() - started
        bets = Bet.objects.filter(settled_day__gte=sealed[-1]).count()
        yield Figure(f"Daily check of {bets:,} bets", f"{daily:,.1f} s")
        yield under("  its share of the full check's time", 100 * daily / full, DAILY_PERCENT, "%")
        yield none_of("  its differences", len(differences))
