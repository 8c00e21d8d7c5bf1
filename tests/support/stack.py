"""A real `casino up`, for browser tests, packaging tests and benchmarks.

with Stack() as stack:
    httpx.get(f"{stack.url}/api/v1/wallet/", headers={"Authorization": f"Token {stack.token('player1')}"})
"""

import os
import secrets
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from casino.ops.local.child import Child
from casino.ops.local.ports import LOOPBACK, free_port

CHECKOUT = Path(__file__).resolve().parents[2]
READY = "The casino is open at"


def wait_until(condition, seconds=90):
    """Poll until `condition()` is true, and return its value. The limit only ends a test that has failed."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"{condition} was still false after {seconds} s")
        time.sleep(0.05)
    return value


def clean_environment():
    ours = ("CASINO_", "CELERY_", "DJANGO_", "DATABASE_URL", "PYTHONPATH", "PYTEST_")
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(ours) or name == "CASINO_POSTGRES_BIN"
    }


class Stack:
    def __init__(self, *, demo=True, env=None, program=None):
        """`env` adds settings; `program` is another `casino` than the checkout's, as a list of arguments."""
        self._scratch = tempfile.TemporaryDirectory(prefix="casino-")
        self.folder = Path(self._scratch.name)
        self.home = self.folder / "data folder"
        self.port = free_port()
        self.url = f"http://{LOOPBACK}:{self.port}"
        self.password = secrets.token_urlsafe(12)
        self.env = clean_environment() | {
            "CASINO_HOME": str(self.home),
            "CASINO_DEMO_PASSWORD": self.password,
        }
        self.env |= env or {}
        self._program = program or [sys.executable, CHECKOUT / "manage.py"]
        self._arguments = ["up", "--port", str(self.port), *(["--demo"] if demo else [])]
        self._log = self.folder / "up.log"
        self._child = None

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.close()
            raise

    def __exit__(self, *_):
        self.close()

    @property
    def pid(self):
        return self._child.process.pid

    @property
    def output(self):
        """All that the latest start has printed, the servers' errors included."""
        return self._log.read_text()

    @property
    def database_url(self):
        return self.env.get("DATABASE_URL") or (self.home / "database.url").read_text().strip()

    def start(self):
        with self._log.open("w") as log:
            self._child = Child(
                [*self._program, *self._arguments],
                grace_seconds=60,
                env=self.env,
                cwd=self.folder,
                stdout=log,
                stderr=log,
            )
        wait_until(lambda: READY in self.output or not self._child.running, seconds=240)
        if READY not in self.output:
            raise RuntimeError(f"casino up failed:\n{self.output}")
        return self

    def stop(self, how=signal.SIGTERM):
        """Stop the casino but keep its data for another `start()`. Returns the exit status."""
        child, self._child = self._child, None
        if child is None:
            return None
        child.process.send_signal(how)
        try:
            return child.process.wait(60)
        finally:
            child.stop()

    def close(self):
        """Stop the casino and delete its data."""
        self.stop()
        self._scratch.cleanup()

    def run(self, *command, check=True):
        """Run a `casino` command against this casino. Returns the CompletedProcess, with text output."""
        result = subprocess.run(
            [*self._program, *command],
            env=self.env,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=240,
        )
        if check and result.returncode:
            raise RuntimeError(f"casino {command} failed:\n{result.stdout}{result.stderr}")
        return result

    def token(self, username):
        return self.run("token", username).stdout.strip()
