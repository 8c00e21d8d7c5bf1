"""A private PostgreSQL cluster in a folder. Needs no Django settings."""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import psycopg

from casino.ops import programs
from casino.ops.errors import LaunchError
from casino.ops.local.child import Child
from casino.ops.local.files import try_lock, write_secret
from casino.ops.local.ownership import HAS_PROC, as_owner_of, reachable, unprivileged_account
from casino.ops.local.ports import LOOPBACK, free_port, is_free

NAME = "casino"
PATIENCE_SECONDS = 120
FAST_SHUTDOWN = signal.SIGINT


class Cluster:
    """One owner at a time: `start()` takes the folder over from any server that an earlier owner left."""

    def __init__(
        self, folder: Path, *, durable: bool = True, port: int = 0, settings: Mapping[str, str] | None = None
    ) -> None:
        """`durable=False` turns fsync off, and is for tests only. `settings` override the server's."""
        self.folder = folder.absolute()
        self.data = self.folder / "data"
        self.log = self.folder / "server.log"
        self._password_file = self.folder / "password"
        self._durable = durable
        self._port = port
        self._settings = settings or {}
        self._server: Child | None = None

    @property
    def running(self) -> bool:
        return self._server is not None and self._server.running

    def start(self) -> str:
        """Start the server, making the cluster if there is none, and return its URL."""
        self.stop()
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        binaries = self._binaries()
        if not self.data.exists():
            self._initialise(binaries)
        try:
            self._launch(binaries)
            self._await_database()
        except BaseException:
            self.stop()
            raise
        return self._url(NAME)

    def stop(self) -> None:
        if self._server:
            self._server.stop()
            self._server = None

    def _url(self, database: str) -> str:
        password = self._password_file.read_text().strip()
        return f"postgresql://{NAME}:{password}@{LOOPBACK}:{self._port}/{database}"

    def _binaries(self) -> Path:
        installed = programs.installed()
        if not installed:
            raise LaunchError(
                f"PostgreSQL {programs.OLDEST_MAJOR} or later is not installed. Install it (`apt-get install "
                "postgresql` or `brew install postgresql@17`), or set DATABASE_URL to a server you have."
            )
        newest = max(installed)
        if not self.data.exists():
            return installed[newest]
        for needed in (self.data / "PG_VERSION", self._password_file):
            if not needed.is_file():
                raise LaunchError(f"{needed} is missing. Restore {self.folder} from a backup.")
        major = int((self.data / "PG_VERSION").read_text().split(".")[0])
        if major not in installed:
            raise LaunchError(
                f"The database in {self.folder} belongs to PostgreSQL {major}, but {newest} is installed. "
                "Nothing was changed.\n"
                f"Install PostgreSQL {major} beside it, and the casino starts again. Then, to move to {newest}:\n"
                "  1. With the casino stopped: casino backup casino.zip\n"
                f"  2. Rename {self.folder}, and keep it until you have checked the result.\n"
                "  3. casino restore casino.zip\n"
                "  4. casino up, then casino reconcile"
            )
        return installed[major]

    def _initialise(self, binaries: Path) -> None:
        # Built under another name and then renamed, so an interrupted first start leaves no half-made cluster.
        draft = self.folder / "data.new"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700)
        password = secrets.token_hex(24)
        write_secret(self._password_file, password)
        descriptor = os.open(draft, os.O_RDONLY)
        try:
            with tempfile.TemporaryFile("w+") as password_copy:
                password_copy.write(password)
                password_copy.seek(0)
                if os.geteuid() == 0:
                    account = unprivileged_account()
                    for owned in (descriptor, password_copy.fileno()):
                        os.fchown(owned, account.pw_uid, account.pw_gid)
                result = subprocess.run(
                    [
                        binaries / "initdb",
                        f"--pgdata={reachable(draft, descriptor)}",
                        f"--username={NAME}",
                        f"--pwfile=/dev/fd/{password_copy.fileno()}",
                        "--auth=scram-sha-256",
                        "--encoding=UTF8",
                        "--locale=C",
                        f"--lc-ctype={_unicode_ctype()}",
                        "--data-checksums" if self._durable else "--no-sync",
                    ],
                    capture_output=True,
                    text=True,
                    pass_fds=[descriptor, password_copy.fileno()],
                    **as_owner_of(draft),
                )
        finally:
            os.close(descriptor)
        if result.returncode:
            raise LaunchError(f"PostgreSQL could not make a database in {self.folder}:\n{result.stderr}")
        draft.rename(self.data)

    def _launch(self, binaries: Path) -> None:
        # Every process of the server inherits this descriptor, and with it the lock.
        descriptor = os.open(self.data, os.O_RDONLY)
        try:
            self._take_over(descriptor)
            # The same port after a restart lets clients reconnect.
            if not (self._port and is_free(self._port)):
                self._port = free_port()
            settings = {
                "listen_addresses": LOOPBACK,
                "port": self._port,
                "unix_socket_directories": "",
                "max_connections": 200,
                "timezone": "UTC",
                "log_checkpoints": "off",
                # A failing statement, or its row, may hold a seed or a password's hash.
                "log_min_error_statement": "panic",
                "log_error_verbosity": "terse",
                "fsync": "on" if self._durable else "off",
                **self._settings,
            }
            options = [f"--{name}={value}" for name, value in settings.items()]
            with self.log.open("ab") as log:
                self._server = Child(
                    [binaries / "postgres", "-D", reachable(self.data, descriptor), *options],
                    stop_signal=FAST_SHUTDOWN,
                    grace_seconds=PATIENCE_SECONDS,
                    stdout=log,
                    stderr=log,
                    pass_fds=[descriptor],
                    **as_owner_of(self.data),
                )
        finally:
            os.close(descriptor)

    def _take_over(self, descriptor: int) -> None:
        pid_file = self.data / "postmaster.pid"
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not try_lock(descriptor):
            if time.monotonic() > deadline:
                raise LaunchError(f"An earlier PostgreSQL still uses {self.data}. End it and start again.")
            if pid := _live_server(pid_file):
                with suppress(ProcessLookupError):
                    os.kill(pid, FAST_SHUTDOWN)
            time.sleep(0.05)
        # PostgreSQL would take a zombie, or another process with the same id, for a running server.
        if not _live_server(pid_file):
            pid_file.unlink(missing_ok=True)

    def _await_database(self) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        refusal = ""
        while self.running and time.monotonic() < deadline and "authentication failed" not in refusal:
            try:
                with psycopg.connect(self._url("postgres"), autocommit=True, connect_timeout=5) as server:
                    if not server.execute("SELECT 1 FROM pg_database WHERE datname = %s", [NAME]).rowcount:
                        server.execute(f"CREATE DATABASE {NAME}")
                    return
            except psycopg.OperationalError as error:
                refusal = str(error)
                time.sleep(0.05)
        last_lines = "\n".join(self.log.read_text(errors="replace").splitlines()[-5:])
        raise LaunchError(f"PostgreSQL did not start. {self.log} ends:\n{last_lines}")


def _live_server(pid_file: Path) -> int | None:
    """The id in the file, unless that process is surely not a PostgreSQL server of this folder."""
    try:
        pid = int(pid_file.read_text().split()[0])
        os.kill(pid, 0)
        if HAS_PROC:
            status = Path(f"/proc/{pid}/stat").read_text()
            if "(postgres)" not in status or "(postgres) Z" in status:
                return None
            with suppress(PermissionError):
                return pid if Path(f"/proc/{pid}/cwd").samefile(pid_file.parent) else None
    except (OSError, IndexError, ValueError):
        return None
    return pid


def _unicode_ctype() -> str:
    """With plain C, a search that ignores case would not match É with é."""
    if not shutil.which("locale"):
        return "C"
    names = subprocess.run(["locale", "-a"], capture_output=True, text=True, errors="replace").stdout.split()
    return next((name for name in ("C.UTF-8", "C.utf8", "en_US.UTF-8", "en_US.utf8") if name in names), "C")
