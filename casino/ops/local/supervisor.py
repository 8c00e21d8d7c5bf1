"""Keep `casino` commands running."""

import os
import sys
import time
from collections.abc import Sequence

from casino.ops import home
from casino.ops.local.child import Child

LONGEST_PAUSE_SECONDS = 30


def spawn(arguments: Sequence[str], lock: int) -> Child:
    """Start a `casino` command in local mode. It holds the descriptor `lock` for as long as it lives."""
    environment = os.environ | {
        "CASINO_MODE": "local",
        "CASINO_HOME": str(home.home()),
        "PYTHONUNBUFFERED": "1",
    }
    if home.CHECKOUT:
        inherited = filter(None, [environment.get("PYTHONPATH")])
        environment["PYTHONPATH"] = os.pathsep.join([str(home.CHECKOUT), *inherited])
    # -P keeps a folder named `casino` in the working directory from being imported instead.
    return Child([sys.executable, "-P", "-m", "casino", *arguments], env=environment, pass_fds=[lock])


class Backoff:
    """Restart at once after a long run, and ever more slowly after short ones."""

    def __init__(self) -> None:
        self._pause = 0.0
        self._last = float("-inf")

    def allows(self, now: float) -> bool:
        waited = now - self._last
        if waited < self._pause:
            return False
        healthy = waited > 2 * LONGEST_PAUSE_SECONDS
        self._pause = 1 if healthy else min(2 * self._pause, LONGEST_PAUSE_SECONDS)
        self._last = now
        return True


class Service:
    def __init__(self, arguments: Sequence[str], lock: int) -> None:
        self.name = arguments[0]
        self._arguments = arguments
        self._lock = lock
        self._backoff = Backoff()
        self.child = spawn(arguments, lock)

    def revive(self) -> None:
        if not self.child.running:
            self.child.stop()
            if self._backoff.allows(time.monotonic()):
                print(f"`casino {self.name}` stopped; starting it again.", file=sys.stderr, flush=True)
                self.child = spawn(self._arguments, self._lock)


def stop_all(services: Sequence[Service]) -> None:
    for service in services:
        service.child.ask_to_stop()
    for service in services:
        service.child.stop()
