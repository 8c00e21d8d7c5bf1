"""Temporary files go into memory where there is room, since the tests would otherwise spend minutes on fsync.

No test needs a disk: what a killed process has written outlives it either way.
"""

import os
import tempfile

MEMORY = "/dev/shm"
NEEDED_BYTES = 4 * 2**30


def keep_in_memory():
    """For this process and those that it starts. Whoever sets TMPDIR keeps that choice."""
    if "TMPDIR" in os.environ or not os.access(MEMORY, os.W_OK):
        return
    folder = os.statvfs(MEMORY)
    # The wheel's test runs a program from a temporary folder.
    if folder.f_bavail * folder.f_frsize >= NEEDED_BYTES and not folder.f_flag & os.ST_NOEXEC:
        os.environ["TMPDIR"] = tempfile.tempdir = MEMORY
