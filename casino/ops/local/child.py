"""A process that outlives neither `stop()` nor the process that started it."""

import os
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

# Reads a pipe that nobody writes to, so it wakes only when the parent has died, even by kill -9.
_WATCHDOG = """
read -r _
kill -"$2" "$1"
for _ in $(seq "$3"); do kill -0 "$1" || break; sleep 1; done
kill -KILL "-$1"
"""


class Child:
    def __init__(
        self,
        command: Sequence[str | os.PathLike[str]],
        *,
        stop_signal: signal.Signals = signal.SIGTERM,
        grace_seconds: int = 15,
        **popen_options: Any,
    ) -> None:
        self._stop_signal = stop_signal
        self._grace_seconds = grace_seconds
        self._asked_to_stop = False
        # In a session of its own, Ctrl-C reaches only the parent, which then stops things in order.
        self.process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, start_new_session=True, **popen_options
        )
        arguments = [str(self.process.pid), stop_signal.name.removeprefix("SIG"), str(grace_seconds)]
        self._watchdog = subprocess.Popen(
            ["/bin/sh", "-c", _WATCHDOG, "watchdog", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    @property
    def running(self) -> bool:
        return self.process.poll() is None

    def ask_to_stop(self) -> None:
        # Servers take a second signal as an order to drop their work.
        if not self._asked_to_stop:
            self._asked_to_stop = True
            self.process.send_signal(self._stop_signal)

    def stop(self) -> None:
        """End the process, gracefully if it will, and then whatever it left behind in its group."""
        if self._watchdog.returncode is not None:
            return
        self.ask_to_stop()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(self._grace_seconds)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self._watchdog.kill()
        self._watchdog.communicate()
