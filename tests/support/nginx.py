"""A real nginx on loopback.

port = free_port()
with nginx(f"server {{ listen 127.0.0.1:{port}; location / {{ proxy_pass {stack.url}; }} }}") as proxy:
    ...
    proxy.reload(another_config)
"""

import signal
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psutil

from casino.ops.local.child import Child
from tests.support.programs import installed
from tests.support.stack import wait_until

_TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


class Nginx:
    def __init__(self, folder, main):
        self.folder = folder
        self._main = main
        self._child = None

    @property
    def log(self):
        """The error log."""
        return (self.folder / "error.log").read_text()

    def start(self, http):
        self._write(http)
        with (self.folder / "error.log").open("w") as log:
            self._child = Child(
                [installed("nginx", "nginx"), "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"],
                grace_seconds=10,
                stdout=log,
                stderr=log,
            )
        # nginx binds its ports before it starts any worker.
        wait_until(lambda: not self._child.running or self._workers())
        if not self._child.running:
            raise RuntimeError(f"nginx failed:\n{self.log}")

    def reload(self, http):
        """Returns once only the new config takes requests. Those in hand, such as streams, carry on."""
        old = self._workers()
        self._write(http)
        self._child.process.send_signal(signal.SIGHUP)
        wait_until(lambda: "[emerg]" in self.log or not any(map(_takes_requests, old)))
        if "[emerg]" in self.log:
            raise RuntimeError(f"nginx refused the config:\n{self.log}")

    def stop(self):
        if self._child:
            self._child.stop()

    def _workers(self):
        try:
            return psutil.Process(self._child.process.pid).children()
        except psutil.NoSuchProcess:
            return []

    def _write(self, http):
        temporary = "".join(f"{kind}_temp_path {kind};\n" for kind in _TEMPORARY)
        (self.folder / "nginx.conf").write_text(
            f"daemon off;\npid nginx.pid;\nerror_log stderr;\n{self._main}\n"
            f"http {{\naccess_log off;\n{temporary}{http}\n}}\n"
        )


def _takes_requests(worker):
    try:
        return worker.status() != psutil.STATUS_ZOMBIE and "shutting down" not in " ".join(worker.cmdline())
    except psutil.NoSuchProcess:
        return False


@contextmanager
def nginx(http, *, main="events {}"):
    """`http` is the inside of the config's http block, and `main` is what comes before that block."""
    with tempfile.TemporaryDirectory(prefix="casino-nginx-") as folder:
        Path(folder).chmod(0o755)  # Started by root, the workers run as nobody.
        server = Nginx(Path(folder), main)
        try:
            server.start(http)
            yield server
        finally:
            server.stop()
