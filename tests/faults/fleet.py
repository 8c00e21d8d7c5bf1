"""A casino on two nodes that share only PostgreSQL, the broker and a folder of files.

Each process is started alone, and nothing restarts it but `start`. PostgreSQL has a synchronous standby. Each node
reaches both through its "line", and clients reach a node through its "door". Those four are links that can go silent.
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx
import psycopg
import redis

from casino.ops.local.child import Child
from casino.ops.local.ports import LOOPBACK, is_free
from tests.faults import databases, link, signals
from tests.faults.receiver import Receiver
from tests.support.programs import installed
from tests.support.stack import CHECKOUT, clean_environment, wait_until

NODES = ["a", "b"]
PROCESSES = ["web a", "web b", "runner a", "runner b", "worker a", "worker b", "beat a"]
LINKS = ["line a", "line b", "door a", "door b"]
CASINO = [sys.executable, CHECKOUT / "manage.py"]
PATIENCE_SECONDS = 240


def lasting_ports(count):
    """Below the range that the system hands out, so that no other socket takes one while its server is down."""
    candidates = random.SystemRandom().sample(range(20_000, 32_000), 10 * count)
    return [port for port in candidates if is_free(port)][:count]


class Fleet:
    def __init__(self, *, with_redis=True, moods=()):
        """Without Redis the broker is pgmq, in the casino's database. `moods` are the webhook receiver's."""
        self.parts = [*(["redis"] if with_redis else []), *PROCESSES]
        """Those that `prepare` does not start."""
        self._cleanup = ExitStack()
        self.folder = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="casino-fleet-")))
        self.files = self.folder / "shared files"
        self.receiver = self._cleanup.enter_context(Receiver(moods))
        ports = iter(lasting_ports(11))
        self.ports = {part: next(ports) for part in ("redis", "web a", "web b", "door a", "door b")}
        self._pairs = {part: (next(ports), next(ports)) for part in ("postgres", "line a", "line b")}
        self.urls = [f"http://{LOOPBACK}:{self.ports[f'door {node}']}" for node in NODES]
        self.databases = databases.Databases(self.folder, self._pairs["postgres"])
        self._children, self._starting = {}, set()
        self._log_starts, self._launched_at = {}, {}
        self._env = clean_environment() | {
            "CASINO_MODE": "local",
            "CASINO_SECRET_KEY": "only for tests",
            "CASINO_FILES": str(self.files),
            "CASINO_API_RATE": "100000/s",
            "CASINO_PAGE_RATE": "100000/s",
            "CASINO_WEBHOOK_NETWORKS": f"{LOOPBACK}/32",
            "CELERY_BROKER_URL": f"redis://{LOOPBACK}:{self.ports['redis']}/0" if with_redis else "",
            "PYTHONUNBUFFERED": "1",
        }
        self._cleanup.callback(self.databases.stop)
        self._cleanup.callback(lambda: self.kill(*self._children))

    def __enter__(self):
        return self

    def __exit__(self, kind, error, traceback):
        if error:
            error.add_note(self.last_words())
        self._cleanup.close()

    def prepare(self):
        """Both nodes at once, on an empty database, with no broker yet. Returns what each wrote to stderr."""
        self.start("postgres", *LINKS)
        with ThreadPoolExecutor() as threads:
            results = list(threads.map(lambda node: self.run("prepare", node=node), NODES))
        build = f"from tests.faults.population import build; build({self.receiver.url!r})"
        self.logins = json.loads(self.run("shell", "--no-imports", "-c", build).stdout)
        self.receiver.secret = self.logins.pop("webhook secret")
        return [result.stderr for result in results]

    def start(self, *parts):
        """Returns when they are at work. Whatever they depend on comes first."""
        self.launch(*parts)
        self.await_ready(*parts)

    def launch(self, *parts):
        if "postgres" in parts:
            self.databases.start()
        for part in parts:
            if part != "postgres":
                with self._log(part).open("ab") as log:
                    self._log_starts[part], self._launched_at[part] = log.tell(), time.time()
                    self._starting.add(part)
                    self._children[part] = Child(
                        self._command(part),
                        env=self._env_of(part[-1]) | {"PGAPPNAME": part},
                        cwd=self.folder,
                        stdout=log,
                        stderr=log,
                    )

    def await_ready(self, *parts, again=False):
        """`again` starts a part again if it gives up on its start, as it may while the database is away."""

        def is_ready(part):
            if part in self._children and not self._children[part].running:
                if not again or "Traceback" in self.output(part):
                    raise RuntimeError(f"{part} could not start:\n{self.output(part)[-5000:]}")
                self._children.pop(part).stop()
                self.launch(part)
            return self._is_ready(part)

        for part in parts:
            wait_until(lambda part=part: is_ready(part), PATIENCE_SECONDS)
            self._starting.discard(part)

    def kill(self, *parts):
        """kill -9, of the process and all its descendants."""
        for part in parts:
            if server := self._server(part):
                databases.kill(server)
                continue
            child = self._children.pop(part)
            if child.running:
                signals.kill(child.process.pid)
            child.stop()

    @contextmanager
    def frozen(self, *parts):
        """SIGSTOP, and SIGCONT at the end. A frozen link is a silent one."""
        with ExitStack() as sleepers:
            for part in parts:
                server = self._server(part)
                pid = databases.pid_of(server) if server else self._children[part].process.pid
                sleepers.enter_context(signals.frozen(pid))
            yield

    @contextmanager
    def standby_promoted(self):
        """The old primary, dead or frozen, stays so until the end. A new standby then takes its port."""
        old = self.databases.promote()
        try:
            yield
        finally:
            databases.discard(old)
        self.databases.start()

    def ask_to_stop(self, *parts):
        for part in parts:
            self._children[part].ask_to_stop()

    def await_exit(self, part):
        status = self._children[part].process.wait(PATIENCE_SECONDS)
        self._children.pop(part).stop()
        return status

    def died(self):
        """Those that were at work, and ended without being told to."""
        children = self._children.copy().items()
        return [part for part, child in children if not (part in self._starting or child.running)]

    def run(self, *command, node="a", check=True):
        result = subprocess.run(
            [*CASINO, *command],
            env=self._env_of(node),
            cwd=self.folder,
            capture_output=True,
            text=True,
            start_new_session=True,  # As the servers are. Linux shares a busy processor out by session.
            timeout=PATIENCE_SECONDS,
        )
        if check and result.returncode:
            raise RuntimeError(f"casino {command} failed:\n{result.stdout}{result.stderr}")
        return result

    def sql(self, statement, *params):
        with psycopg.connect(self.databases.url, connect_timeout=10) as database:
            cursor = database.execute(statement, params or None)
            return cursor.fetchall() if cursor.description else None

    def hurry_dealing(self):
        """Ends the pause before each shared round's next card, for whoever only waits for the result."""
        self.sql("UPDATE baccarat_round SET due_at = now() WHERE status = 'closed' AND due_at > now()")

    def hurry_webhooks(self):
        """Ends the wait before each retry."""
        self.sql("""
            UPDATE partners_webhookdelivery SET due_at = now() WHERE event_id IN (
                SELECT event_id FROM partners_webhookdelivery WHERE due_at > now() FOR UPDATE SKIP LOCKED
            )
        """)

    def output(self, part):
        """All that it has printed since its latest start."""
        return self._log(part).read_bytes()[self._log_starts[part] :].decode(errors="replace")

    def last_words(self):
        return "\n".join(f"--- {part}\n{self.output(part)[-1500:]}" for part in self._log_starts)

    def home(self, node):
        return self.folder / f"node {node}"

    def _log(self, part):
        return self.folder / f"{part}.log"

    def _env_of(self, node):
        url = self.databases.url_at(self._pairs.get(f"line {node}", []))
        return self._env | {"CASINO_HOME": str(self.home(node)), "DATABASE_URL": url}

    def _server(self, part):
        return {"postgres": self.databases.primary, "standby": self.databases.standby}.get(part)

    def _command(self, part):
        match part.split()[0]:
            case "redis":  # It saves nothing, so a kill loses every message.
                server = installed("redis-server", "redis")
                return [server, "--bind", LOOPBACK, "--port", str(self.ports[part]), "--save", ""]
            case "line":
                routes = zip(self._pairs[part], self._pairs["postgres"], strict=True)
                return [sys.executable, "-I", link.__file__, *(f"{port}:{target}" for port, target in routes)]
            case "door":
                route = f"{self.ports[part]}:{self.ports[f'web {part[-1]}']}"
                return [sys.executable, "-I", link.__file__, route]
            case "web":
                return [*CASINO, "web", "--workers", "1", "--port", str(self.ports[part])]
            case name:
                return [*CASINO, name, "--verbosity", "2"]

    def _is_ready(self, part):
        if died := self.died():
            raise RuntimeError(f"{died} stopped by itself")
        with suppress(httpx.TransportError, redis.RedisError, psycopg.OperationalError):
            match part.split()[0]:
                case "postgres":
                    return True
                case "line" | "door":
                    return "Forwarding" in self.output(part)
                case "redis":
                    with redis.Redis(LOOPBACK, self.ports[part]) as broker:
                        return broker.ping()
                case "web":
                    url = f"http://{LOOPBACK}:{self.ports[part]}/livez"
                    return httpx.get(url, verify=False, trust_env=False).is_success
                case "runner":
                    return self.sql(
                        "SELECT 1 FROM pg_stat_activity WHERE application_name = %s AND query LIKE '%%baccarat_%%'"
                        " AND backend_start > to_timestamp(%s)",
                        part,
                        self._launched_at[part],
                    )
                case "worker":
                    return " ready." in self.output(part)
                case "beat":
                    return "beat: Starting" in self.output(part)
        return False
