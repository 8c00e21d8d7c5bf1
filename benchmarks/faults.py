"""Play, transfers and reports on two nodes, through 500 kills, freezes, silent links and promotions of a standby.

Up to five faults overlap. Half of them come with Redis as the broker, and half with pgmq. FAULTS_SEED names another
order for them. Meanwhile the partner's webhook receiver fails, drops or leaves hanging two requests in five.

`faults:40` runs 40 faults, and `faults:40,pgmq` or `faults:40,redis` runs them all with one broker.
"""

import os
import random
import time
from collections import Counter
from collections.abc import Iterator
from itertools import cycle

from benchmarks.support import cases, storm
from benchmarks.support.figures import Figure, none_of
from tests.faults import audit
from tests.faults.clients import Crowd
from tests.faults.fleet import LINKS, Fleet
from tests.faults.receiver import DROPS, FAILS, HANGS, TAKES

FAULTS = 500
MOODS = [TAKES, FAILS, TAKES, HANGS, TAKES, TAKES, DROPS, TAKES, FAILS, TAKES]
SEED = os.environ.get("FAULTS_SEED", "1")


def measure(*words: str) -> Iterator[Figure]:
    count = next((int(word) for word in words if word.isdecimal()), FAULTS)
    brokers = cases.chosen(["redis", "pgmq"], [word for word in words if not word.isdecimal()])
    yield Figure("Seed", SEED)
    for number, broker in enumerate(brokers):
        print(f"  With {broker} as the broker", flush=True)
        yield from _phase((count + number) // len(brokers), with_redis=broker == "redis")


def _phase(count: int, *, with_redis: bool) -> Iterator[Figure]:
    started = time.monotonic()
    with Fleet(with_redis=with_redis, moods=cycle(MOODS)) as fleet:
        fleet.prepare()
        fleet.start(*fleet.parts)
        parts = ["postgres", "standby", *LINKS, *fleet.parts]
        with Crowd(fleet, seed=SEED, pause=0.4, reports_every=3) as crowd:
            crowd.await_bets(crowd.private, 20)
            weather, storm_began = storm.Storm(fleet, crowd), time.monotonic()
            weather.wreak(storm.plan(count, parts, random.Random(f"{SEED} {with_redis}")))
            storm_seconds = time.monotonic() - storm_began
            crowd.leave()
            audit.await_quiet(fleet, crowd)
        findings, grouped = audit.findings(fleet, crowd), audit.grouped_slips(fleet)
        [(redone,)] = fleet.sql("SELECT count(*) FROM reports_report WHERE attempts > 1")
        if any(findings.values()):
            print({what: found[:5] for what, found in findings.items() if found}, fleet.last_words())
    done = weather.done
    yield Figure("Faults", str(done.total()), str(count), done.total() == count)
    for kind in (storm.KILL, storm.FREEZE, storm.SILENCE, storm.PROMOTION):
        by_part = Counter({part: times for (of_kind, part), times in done.items() if of_kind == kind})
        yield Figure(f"  {kind}: {_listed(by_part)}", str(by_part.total()))
    yield _some("Bets at private tables", len(crowd.private))
    yield _some("Bets at shared tables", len(crowd.shared))
    yield _some("Slips taken in a group", grouped)
    yield _some("Slips refused as too late", len(crowd.refused))
    yield _some(f"Reports, of which {redone} were interrupted", len(crowd.reports))
    partner, requests = crowd.partner, fleet.receiver.requests
    yield _some(f"Transfers, besides {len(partner.refused)} refused", len(partner.transfers))
    yield _some("Bets by the partner's players", len(partner.heard("bet.settled")))
    yield from (_some(f"Webhooks {mood}", requests[mood]) for mood in (TAKES, FAILS, DROPS, HANGS))
    yield Figure("The partner's tally of its players' balances", f"{partner.tally().total() / 100:,.2f}")
    yield Figure(f"Repeats: {_listed(Counter(crowd.repeats))}", f"{len(crowd.repeats):,}")
    yield from (none_of(what, len(found)) for what, found in findings.items())
    yield Figure(f"Time, of which {storm_seconds:.0f} s with faults", f"{time.monotonic() - started:.0f} s")


def _some(what: str, count: int) -> Figure:
    """A check of something that never happened would prove nothing."""
    return Figure(what, f"{count:,}", "some", count > 0)


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in sorted(counts.items()))
