"""A casino on two nodes that share only PostgreSQL, the broker and a folder of files.

Each process is started alone, and nothing restarts it but `start`.
"""

import json
import os
import random
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx
import psutil
import psycopg
import redis

from casino.ops.local.child import Child
from casino.ops.local.ports import LOOPBACK, is_free
from casino.ops.local.postgres import Cluster
from tests.support.processes import alive, family, postmaster
from tests.support.programs import installed
from tests.support.stack import CHECKOUT, clean_environment, wait_until

NODES = ["a", "b"]
PROCESSES = ["web a", "web b", "runner a", "runner b", "worker a", "worker b", "beat a"]
CASINO = [sys.executable, CHECKOUT / "manage.py"]
PATIENCE_SECONDS = 240


def lasting_ports(count):
    """Below the range that the system hands out, so that no other socket takes one while its server is down."""
    candidates = random.SystemRandom().sample(range(20_000, 32_000), 10 * count)
    return [port for port in candidates if is_free(port)][:count]


class Fleet:
    def __init__(self, *, with_redis=True):
        """Without Redis the broker is the default one, a pgmq queue in the casino's database."""
        self.parts = ["postgres", *(["redis"] if with_redis else []), *PROCESSES]
        self._cleanup = ExitStack()
        self.folder = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="casino-fleet-")))
        self.files = self.folder / "shared files"
        self.ports = dict(zip(["postgres", "redis", "web a", "web b"], lasting_ports(4), strict=True))
        self.urls = [f"http://{LOOPBACK}:{self.ports[f'web {node}']}" for node in NODES]
        self._cluster = Cluster(self.folder / "postgres", port=self.ports["postgres"])
        self._children = {}
        self._log_starts = {}
        self._env = clean_environment() | {
            "CASINO_MODE": "local",
            "CASINO_SECRET_KEY": "only for tests",
            "CASINO_FILES": str(self.files),
            "CASINO_API_RATE": "100000/s",
            "CELERY_BROKER_URL": f"redis://{LOOPBACK}:{self.ports['redis']}/0" if with_redis else "",
            "PYTHONUNBUFFERED": "1",
        }
        self._cleanup.callback(self._cluster.stop)
        self._cleanup.callback(lambda: self.kill(*self._children))

    def __enter__(self):
        return self

    def __exit__(self, kind, error, traceback):
        if error:
            error.add_note(self.last_words())
        self._cleanup.close()

    def prepare(self):
        """Both nodes at once, on an empty database, with no broker yet. Returns what each wrote to stderr."""
        self.start("postgres")
        with ThreadPoolExecutor() as threads:
            results = list(threads.map(lambda node: self.run("prepare", node=node), NODES))
        built = self.run("shell", "--no-imports", "-c", "from tests.faults.population import build; build()")
        self.logins = json.loads(built.stdout)
        return [result.stderr for result in results]

    def start(self, *parts):
        """Returns when they are at work. Whatever they depend on comes first."""
        self.launch(*parts)
        self.await_ready(*parts)

    def launch(self, *parts):
        if "postgres" in parts:
            self.database_url = self._env["DATABASE_URL"] = self._cluster.start()
        for part in parts:
            if part != "postgres":
                with self._log(part).open("ab") as log:
                    self._log_starts[part] = log.tell()
                    self._children[part] = Child(
                        self._command(part),
                        env=self._env_of(part[-1]) | {"PGAPPNAME": part},
                        cwd=self.folder,
                        stdout=log,
                        stderr=log,
                    )

    def await_ready(self, *parts):
        for part in parts:
            wait_until(lambda part=part: self._is_ready(part), PATIENCE_SECONDS)

    def kill(self, *parts):
        """kill -9, of the process and all its descendants."""
        for part in parts:
            child = self._children.pop(part, None)
            if not child or child.running:
                pid = child.process.pid if child else postmaster(self._cluster.folder)
                os.kill(pid, signal.SIGSTOP)  # So that it neither forks nor tidies up.
                doomed = family(pid)
                for process in doomed:
                    with suppress(psutil.NoSuchProcess):
                        process.kill()
                wait_until(lambda doomed=doomed: not alive(doomed))
            (child or self._cluster).stop()

    def ask_to_stop(self, *parts):
        for part in parts:
            self._children[part].ask_to_stop()

    def await_exit(self, part):
        status = self._children[part].process.wait(PATIENCE_SECONDS)
        self._children.pop(part).stop()
        return status

    def died(self):
        """Those that ended without being told to."""
        return [part for part, child in self._children.items() if not child.running]

    def run(self, *command, node="a", check=True):
        result = subprocess.run(
            [*CASINO, *command],
            env=self._env_of(node),
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
        )
        if check and result.returncode:
            raise RuntimeError(f"casino {command} failed:\n{result.stdout}{result.stderr}")
        return result

    def sql(self, statement, *params):
        with psycopg.connect(self.database_url) as database:
            cursor = database.execute(statement, params or None)
            return cursor.fetchall() if cursor.description else None

    def output(self, part):
        """All that it has printed since its latest start."""
        return self._log(part).read_bytes()[self._log_starts[part] :].decode(errors="replace")

    def last_words(self):
        return "\n".join(f"--- {part}\n{self.output(part)[-1500:]}" for part in self._log_starts)

    def _log(self, part):
        return self.folder / f"{part}.log"

    def _env_of(self, node):
        return self._env | {"CASINO_HOME": str(self.folder / f"node {node}")}

    def _command(self, part):
        match part.split()[0]:
            case "redis":  # It saves nothing, so a kill loses every message.
                server = installed("redis-server", "redis")
                return [server, "--bind", LOOPBACK, "--port", str(self.ports[part]), "--save", ""]
            case "web":
                return [*CASINO, "web", "--workers", "1", "--port", str(self.ports[part])]
            case name:
                return [*CASINO, name, "--verbosity", "2"]

    def _is_ready(self, part):
        if died := self.died():
            raise RuntimeError(f"{died} stopped by itself")
        with suppress(httpx.TransportError, redis.RedisError):
            match part.split()[0]:
                case "postgres":
                    return True
                case "redis":
                    with redis.Redis(LOOPBACK, self.ports[part]) as broker:
                        return broker.ping()
                case "web":
                    url = f"http://{LOOPBACK}:{self.ports[part]}/healthz"
                    return httpx.get(url, verify=False, trust_env=False).is_success
                case "runner":
                    return self.sql(
                        "SELECT 1 FROM pg_stat_activity WHERE application_name = %s AND query LIKE '%%baccarat_%%'",
                        part,
                    )
                case "worker":
                    return " ready." in self.output(part)
                case "beat":
                    return "beat: Starting" in self.output(part)
        return False
