import os
import signal
from contextlib import contextmanager, suppress

import psutil

from tests.support.processes import family, postmaster


@contextmanager
def frozen(cluster):
    """Every process of the server stops, while the system goes on accepting and acknowledging for it."""
    os.kill(pid := postmaster(cluster.folder), signal.SIGSTOP)  # First, so that it starts no more.
    processes = family(pid)
    try:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.suspend()
        yield
    finally:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.resume()
