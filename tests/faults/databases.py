"""A primary PostgreSQL and its synchronous standby, which swap ports at each promotion."""

import shutil
from urllib.parse import urlsplit

from casino.ops.local.ports import LOOPBACK
from casino.ops.local.postgres import Cluster
from tests.faults import signals
from tests.support.processes import postmaster
from tests.support.stack import wait_until
from tests.support.standby import Standby, ask

# By default a standby takes 5 s to find its primary again, and every commit would wait that long.
_EAGER = {"wal_retrieve_retry_interval": "100ms"}
_CAUGHT_UP = "SELECT 1 FROM pg_stat_replication WHERE sync_state = 'sync' AND flush_lsn >= %s"


class Databases:
    def __init__(self, folder, ports):
        self._folder, self._ports = folder, ports
        self.promotions = 0
        self.primary, self.standby = Cluster(folder / "postgres 0", port=ports[0]), None
        self.url = ""
        """The primary's, through no link."""

    def url_at(self, ports):
        """A DATABASE_URL with two hosts."""
        url = urlsplit(self.url)
        hosts = ",".join(f"{LOOPBACK}:{port}" for port in ports)
        return url._replace(netloc=f"{url.username}:{url.password}@{hosts}").geturl()

    def start(self):
        """Starts whichever is down, and returns when the standby could take over."""
        if not self.primary.running:
            self.url = self.primary.start()
        if not self.standby:
            number = self.promotions + 1
            folder, port = self._folder / f"postgres {number}", self._ports[number % 2]
            self.standby = Standby(folder, self.url, port=port, settings=_EAGER)
        if not self.standby.running:
            self.standby.start()
        # After a crash, the primary shows commits that it never sent. A promotion must not come before they are.
        written = ask(self.url, "SELECT pg_current_wal_flush_lsn()::text")
        wait_until(lambda: ask(self.url, _CAUGHT_UP, [written]))

    def promote(self):
        """The primary must be dead or frozen. It is left so, and given to the caller to `discard`."""
        self.standby.promote()
        old, self.primary, self.url, self.standby = self.primary, self.standby, self.standby.url, None
        self.promotions += 1
        return old

    def stop(self):
        for server in filter(None, (self.primary, self.standby)):
            kill(server)


def pid_of(server):
    return postmaster(server.folder)


def kill(server):
    if server.running:
        signals.kill(pid_of(server))
    server.stop()


def discard(server):
    kill(server)
    shutil.rmtree(server.folder)
