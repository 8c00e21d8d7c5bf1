"""Faults that overlap, in an order and for lengths of time that a seed decides."""

import random
import time
from collections import Counter
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import cycle, islice
from typing import NamedTuple

from tests.faults.clients import Crowd
from tests.faults.fleet import Fleet

KILL, FREEZE, SILENCE, PROMOTION = "kills", "freezes", "silent links", "promotions"
AT_ONCE = 5
GAP_SECONDS = 0.6
SECONDS = [0.2, 0.2, 0.5, 0.5, 0.5, 1, 1, 1, 2, 2, 4, 8]
"""The longest outlasts the casino's waits for a lock, a connection, an idle transaction and a silent database."""

_SERVERS = ("postgres", "standby")
# Of every 50 faults. A killed process takes seconds of processor time to start again, so there are fewer kills.
_MIX = {
    (KILL, "web"): 2,
    (KILL, "runner"): 1,
    (KILL, "worker beat"): 1,
    (KILL, "postgres postgres standby"): 1,
    (KILL, "redis"): 2,
    (FREEZE, "web"): 7,
    (FREEZE, "runner"): 7,
    (FREEZE, "worker"): 5,
    (FREEZE, "beat redis"): 4,
    (FREEZE, "postgres"): 3,
    (FREEZE, "standby"): 1,
    (SILENCE, "line"): 7,
    (SILENCE, "door"): 8,
    (PROMOTION, "postgres"): 1,
}


class Fault(NamedTuple):
    kind: str
    part: str
    seconds: float

    @property
    def claim(self) -> str:
        """One fault at a time has it. With both database servers hurt, a promotion could rightly lose commits."""
        return "postgres" if self.part in _SERVERS else self.part


def plan(count: int, parts: list[str], chance: random.Random) -> list[Fault]:
    faults = []
    while len(faults) < count:
        deck = []
        for (kind, names), copies in _MIX.items():
            targets = [part for name in names.split() for part in parts if part.split()[0] == name]
            if targets:
                deck += [Fault(kind, chance.choice(targets), chance.choice(SECONDS)) for _ in range(copies)]
        *others, promotion = deck
        chance.shuffle(others)
        # The promotion comes early, so that even a short run has one.
        faults += [*others[:8], promotion, *others[8:]]
    return faults[:count]


class Storm:
    def __init__(self, fleet: Fleet, crowd: Crowd) -> None:
        self._fleet, self._crowd = fleet, crowd
        self._primary_fails_by = cycle([self._promote_after_a_kill, self._promote_after_a_freeze])
        self.done: Counter[tuple[str, str]] = Counter()
        """By kind, and by the kind of part."""

    def wreak(self, faults: list[Fault]) -> None:
        """Returns with every part at work again. It stops early if the casino has already broken a promise."""
        began = time.monotonic()
        waiting, running = list(faults), dict[Future, Fault]()
        with ThreadPoolExecutor(AT_ONCE) as threads:
            while waiting or running:
                if self._crowd.surprises or self._fleet.died():
                    waiting.clear()
                claimed = {fault.claim for fault in running.values()}
                # Looking only a little ahead keeps the slow parts' faults from piling up at the end.
                free = [fault for fault in islice(waiting, 4 * AT_ONCE) if fault.claim not in claimed]
                if can_begin := free and len(running) < AT_ONCE:
                    waiting.remove(free[0])
                    running[threads.submit(self._inflict, free[0])] = free[0]
                    time.sleep(GAP_SECONDS)
                for future in wait(running, 0 if can_begin else None, FIRST_COMPLETED).done:
                    future.result()
                    fault = running.pop(future)
                    self.done[fault.kind, fault.part.split()[0]] += 1
                    if self.done.total() % 25 == 0:
                        print(
                            f"    {self.done.total()} faults after {time.monotonic() - began:.0f} s",
                            flush=True,
                        )

    def _inflict(self, fault: Fault) -> None:
        if fault.kind == PROMOTION:
            next(self._primary_fails_by)()
        elif fault.kind == KILL:
            self._fleet.kill(fault.part)
            time.sleep(fault.seconds / 2)
            self._fleet.launch(fault.claim)
            self._fleet.await_ready(fault.claim, again=True)
        else:
            with self._fleet.frozen(fault.part):
                time.sleep(fault.seconds)

    def _promote_after_a_kill(self) -> None:
        self._crowd.await_bets(self._crowd.private, 1)
        self._fleet.kill("postgres")
        self._promote()

    def _promote_after_a_freeze(self) -> None:
        self._crowd.await_bets(self._crowd.private, 1)
        with self._fleet.frozen("postgres"):
            self._promote()

    def _promote(self) -> None:
        with self._fleet.standby_promoted():
            # More than one for each player, since an answer from the old primary may still be on its way.
            self._crowd.await_bets(self._crowd.private, 12)
