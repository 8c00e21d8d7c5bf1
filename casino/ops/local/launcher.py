"""`casino up`: the whole casino on one machine."""

import os
import secrets
import signal
import sys
import time
from contextlib import ExitStack, closing, suppress
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from django.conf import settings

from casino.ops import home
from casino.ops.errors import LaunchError
from casino.ops.local.files import try_lock, write_secret
from casino.ops.local.ports import LOOPBACK, require_free
from casino.ops.local.postgres import Cluster
from casino.ops.local.supervisor import Backoff, Service, spawn, stop_all

BACKGROUND_COMMANDS = ["runner", "worker", "beat"]
PATIENCE_SECONDS = 120


class Interrupted(Exception):
    pass


class Launcher:
    def __init__(self, port: int, *, demo: bool) -> None:
        self._port = port
        self._demo = demo
        self._address = f"http://{LOOPBACK}:{port}/"
        self._folder = home.home()
        self._cluster = None if os.environ.get("DATABASE_URL") else Cluster(self._folder / "postgres")
        self._cluster_backoff = Backoff()
        self._services: list[Service] = []
        self._cleanup = ExitStack()
        self._interrupted = False

    def run(self) -> None:
        if os.environ.get("CASINO_MODE") == "production":
            raise LaunchError(
                "`casino up` runs in local mode only. In production, run `casino web` and the rest."
            )
        self._listen_for_signals()
        try:
            with self._cleanup:
                self._start()
                print(f"\nThe casino is open at {self._address}\nCtrl-C stops it.", flush=True)
                while True:
                    self._pause(0.2)
                    self._revive_database()
                    for service in self._services:
                        service.revive()
        except Interrupted:
            print("The casino has stopped.")
        except (PermissionError, FileExistsError, NotADirectoryError) as error:
            raise LaunchError(
                f"Cannot use {error.filename}: {error.strerror}. CASINO_HOME chooses another data folder."
            ) from error

    def _listen_for_signals(self) -> None:
        # Only a flag: an exception could strike between starting a process and recording it.
        def interrupt(*_: object) -> None:
            self._interrupted = True

        signal.signal(signal.SIGINT, interrupt)
        signal.signal(signal.SIGTERM, interrupt)
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup ignores it, so leave that alone.
            signal.signal(signal.SIGHUP, interrupt)

    def _pause(self, seconds: float = 0.05) -> None:
        time.sleep(seconds)
        if self._interrupted:
            raise Interrupted

    def _start(self) -> None:
        lock = self._claim_folder()
        require_free(self._port)
        if not home.stored(home.SECRET_KEY_FILE):
            write_secret(self._folder / home.SECRET_KEY_FILE, secrets.token_urlsafe(50))
        url_file = self._folder / home.DATABASE_URL_FILE
        url_file.unlink(missing_ok=True)
        print(f"Starting the casino in {self._folder}", flush=True)
        if self._cluster:
            self._cleanup.callback(url_file.unlink, missing_ok=True)
            self._cleanup.callback(self._cluster.stop)
            write_secret(url_file, self._cluster.start())
        self._run_to_end("prepare", lock)
        if self._demo:
            self._run_to_end("demo", lock)
        os.environ.setdefault("CASINO_SITE_URL", self._address)  # For the links in the worker's mail.
        site_file = self._folder / home.SITE_URL_FILE  # And in a command's.
        self._cleanup.callback(site_file.unlink, missing_ok=True)
        write_secret(site_file, os.environ["CASINO_SITE_URL"].rstrip("/"))
        self._cleanup.callback(stop_all, self._services)
        self._services.append(Service(["web", "--port", str(self._port)], lock))
        self._services.extend(Service([name], lock) for name in BACKGROUND_COMMANDS)
        self._await_site()

    def _claim_folder(self) -> int:
        """Become the folder's only launcher, and return the lock that its children are to hold."""
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        own = self._folder / "up.lock"
        if not try_lock(self._open(own)):
            raise LaunchError(f"The casino in {self._folder} is already running: {own.read_text().strip()}")
        own.write_text(f"{self._address} (process {os.getpid()})\n")
        # After kill -9 of a launcher, its children need a moment to stop and free the port.
        shared = self._open(self._folder / "children.lock")
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not try_lock(shared):
            if time.monotonic() > deadline:
                raise LaunchError(f"Processes of an earlier start still use {self._folder}. End them first.")
            self._pause()
        return shared

    def _open(self, path: Path) -> int:
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
        self._cleanup.callback(os.close, descriptor)
        return descriptor

    def _run_to_end(self, command: str, lock: int) -> None:
        child = spawn([command], lock)
        self._cleanup.callback(child.stop)
        while child.running:
            self._pause()
        child.stop()
        if child.process.returncode:
            raise LaunchError(f"The casino did not start, because `casino {command}` failed.")

    def _await_site(self) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self._site_is_ready():
            for service in self._services:
                if not service.child.running:
                    raise LaunchError(f"The casino did not start, because `casino {service.name}` failed.")
            if time.monotonic() > deadline:
                raise LaunchError(f"The casino did not start: {self._address}healthz never answered 200.")
            self._pause(0.1)

    def _site_is_ready(self) -> bool:
        host = next((name.lstrip(".") for name in settings.ALLOWED_HOSTS if name != "*"), LOOPBACK)
        with (
            suppress(OSError, HTTPException),
            closing(HTTPConnection(LOOPBACK, self._port, timeout=2)) as site,
        ):
            site.request("GET", "/healthz", headers={"Host": host})
            return site.getresponse().status == HTTPStatus.OK
        return False

    def _revive_database(self) -> None:
        if not self._cluster or self._cluster.running or not self._cluster_backoff.allows(time.monotonic()):
            return
        print("PostgreSQL stopped; starting it again.", file=sys.stderr, flush=True)
        try:
            url = self._cluster.start()
        except LaunchError as error:
            print(error, file=sys.stderr, flush=True)
            return
        if url != home.stored(home.DATABASE_URL_FILE):
            # Something took its port meanwhile. The services read the new one when they are revived.
            write_secret(self._folder / home.DATABASE_URL_FILE, url)
            stop_all(self._services)
