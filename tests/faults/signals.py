"""What the faults do to a process that the fleet started, and to all its descendants."""

import os
import signal
from contextlib import contextmanager, suppress

import psutil

from tests.support.processes import alive, family
from tests.support.stack import wait_until


def kill(pid):
    doomed = _stop(pid)
    _send(doomed, signal.SIGKILL)
    wait_until(lambda: not alive(doomed))


@contextmanager
def frozen(pid):
    sleepers = _stop(pid)
    try:
        yield
    finally:
        _send(sleepers, signal.SIGCONT)


def _stop(pid):
    os.kill(pid, signal.SIGSTOP)  # First, so that it neither forks nor tidies up.
    processes = family(pid)
    _send(processes, signal.SIGSTOP)
    return processes


def _send(processes, number):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)
