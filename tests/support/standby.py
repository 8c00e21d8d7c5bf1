"""A real streaming standby of a test cluster.

standby = Standby(folder / "second", primary_url)
standby_url = standby.start()  # From now on, the primary's commits wait for it.
casino_url = both_hosts(primary_url, standby_url)
...  # Kill the primary.
standby.promote()
standby.stop()

To fail back, make a `Standby` of the promoted server in a new folder, with `port=` the old primary's port.
"""

import subprocess
from contextlib import suppress
from urllib.parse import urlsplit

import psycopg

from casino.ops.local.files import write_secret
from casino.ops.local.postgres import Cluster
from tests.support.stack import wait_until

_NAME = "standby"
_RETRIES = 5


def both_hosts(first_url, second_url):
    """One URL that names both servers, in this order."""
    first, second = urlsplit(first_url), urlsplit(second_url)
    return first._replace(netloc=f"{first.netloc},{second.hostname}:{second.port}").geturl()


def ask(url, sql, params=None):
    """The first value that a statement gives, if it gives any."""
    # A standby may cancel any statement that is in the way of its replay, and its client is meant to try again.
    for _ in range(_RETRIES):
        with suppress(psycopg.errors.SerializationFailure):
            return _ask_once(url, sql, params)
    return _ask_once(url, sql, params)


def _ask_once(url, sql, params):
    with psycopg.connect(url, autocommit=True) as server:
        cursor = server.execute(sql, params)
        return cursor.description and (cursor.fetchone() or [None])[0]


def configure(url, **settings):
    """Change a running server's settings. Returns once its new connections have them."""
    for name, value in settings.items():
        ask(url, f"ALTER SYSTEM SET {name} = '{value}'")
    loaded_at = ask(url, "SELECT pg_conf_load_time()")
    ask(url, "SELECT pg_reload_conf()")
    wait_until(lambda: ask(url, "SELECT pg_conf_load_time()") > loaded_at)


class Standby(Cluster):
    def __init__(self, folder, primary_url, *, synchronous=True, **options):
        """`options` are those of `Cluster`. Its `settings` must give as many connections as the primary has."""
        super().__init__(folder, **options)
        self.url = ""
        self._primary_url = primary_url
        self._synchronous = synchronous

    def start(self):
        """Copy the primary if this is the first start, follow it, and return this server's URL."""
        is_new = not self.data.exists()
        self.url = super().start()
        if is_new:
            if self._synchronous:
                configure(self._primary_url, synchronous_standby_names=_NAME)
            state = "SELECT sync_state FROM pg_stat_replication WHERE application_name = %s AND state = 'streaming'"
            wanted = "sync" if self._synchronous else "async"
            wait_until(lambda: ask(self._primary_url, state, [_NAME]) == wanted)
        return self.url

    def promote(self):
        """Returns once this server takes writes. It then waits for no standby of its own."""
        configure(self.url, synchronous_standby_names="")
        if not ask(self.url, "SELECT pg_promote()"):
            raise RuntimeError(f"The standby was not promoted:\n{self.log.read_text()}")

    def _initialise(self, binaries):
        # Without this, a standby that was down for a while might find the log that it needs recycled.
        configure(self._primary_url, wal_keep_size="1GB")
        write_secret(self._password_file, urlsplit(self._primary_url).password)
        source = psycopg.conninfo.make_conninfo(self._primary_url, application_name=_NAME)
        options = ["--write-recovery-conf", "--checkpoint=fast", "--no-sync", "--no-manifest"]
        subprocess.run([binaries / "pg_basebackup", "-d", source, "-D", self.data, *options], check=True)
