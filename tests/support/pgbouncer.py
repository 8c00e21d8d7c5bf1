"""A real PgBouncer on loopback, with the example configuration in deploy/.

with pgbouncer(database_url) as pooled_url:
    ...
"""

import socket
import tempfile
from configparser import ConfigParser
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from casino.ops.local.child import Child
from casino.ops.local.ownership import as_owner_of
from casino.ops.local.ports import LOOPBACK, free_port
from tests.support.programs import installed
from tests.support.stack import CHECKOUT, wait_until


@contextmanager
def pgbouncer(database_url, **changes):
    """Yields the same URL by way of the pooler. `changes` replace the example's settings."""
    server, port = urlsplit(database_url), free_port()
    with tempfile.TemporaryDirectory(prefix="casino-pgbouncer-") as name:
        folder = Path(name)
        config = ConfigParser(interpolation=None)
        config.read(CHECKOUT / "deploy/pgbouncer.ini")
        config["databases"] = {server.path[1:]: f"host={server.hostname} port={server.port}"}
        own = {"listen_port": port, "auth_file": folder / "users", **changes}
        config["pgbouncer"].update({name: str(value) for name, value in own.items()})
        with (folder / "pgbouncer.ini").open("w") as file:
            config.write(file)
        (folder / "users").write_text(f'"{server.username}" "{server.password}"\n')
        # It refuses to stay root. It changes user by itself, since that user may be unable to reach .venv.
        owner = as_owner_of(folder).get("user")
        as_user = [] if owner is None else ["--user", folder.owner()]
        with (folder / "log").open("w") as log:
            command = [installed("pgbouncer", "pgbouncer"), *as_user, folder / "pgbouncer.ini"]
            child = Child(command, grace_seconds=2, stdout=log, stderr=log)
        try:
            wait_until(lambda: not child.running or _listens(port))
            if not child.running:
                raise RuntimeError(f"PgBouncer failed:\n{(folder / 'log').read_text()}")
            yield server._replace(netloc=f"{server.username}:{server.password}@{LOOPBACK}:{port}").geturl()
        finally:
            child.stop()


def _listens(port):
    with socket.socket() as client:
        return client.connect_ex((LOOPBACK, port)) == 0
