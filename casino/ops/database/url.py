"""A database URL, read once and as libpq reads it, so that every connection goes to the same place."""

from typing import Any

import psycopg
from django.core.exceptions import ImproperlyConfigured
from psycopg.conninfo import conninfo_to_dict

MALFORMED = "{} is malformed: check its options, and percent-encode the password."

# A machine that vanishes closes no socket. Left to TCP's defaults, it would keep its locks for two hours.
_KEEPALIVES = {
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 4,
    "tcp_user_timeout": 30_000,
}


def parameters(url: str, setting: str = "DATABASE_URL") -> dict[str, Any]:
    """libpq's parameters: all that the URL gives, and time limits where it gives none."""
    scheme = "pgmq" if setting == "CELERY_BROKER_URL" else "postgresql"
    advice = f"{setting} must look like {scheme}://USER:PASSWORD@HOST:PORT/NAME."
    if not url.startswith(("postgresql://", "postgres://")):
        raise ImproperlyConfigured(advice)
    try:
        given: dict[str, Any] = conninfo_to_dict(url)
    except (psycopg.ProgrammingError, UnicodeError):
        # libpq's own words would repeat the URL, password and all.
        raise ImproperlyConfigured(MALFORMED.format(setting)) from None
    if "@" in given.get("host", "").replace(",@", ",")[1:] and "/" not in given["host"]:
        # The rest of a password, which every message about the host would give away.
        raise ImproperlyConfigured(MALFORMED.format(setting))
    if given.get("dbname", "").startswith("/"):  # postgresql:////SOCKET/FOLDER/NAME
        given["host"], _, given["dbname"] = given["dbname"].rpartition("/")
    if not given.get("dbname") or given.get("port", "").strip("0123456789,"):
        raise ImproperlyConfigured(advice)

    found = {"connect_timeout": 5, **_KEEPALIVES, **given}
    if "," in given.get("host", "") + given.get("hostaddr", "") and setting != "DATABASE_REPLICA_URL":
        found.setdefault("target_session_attrs", "read-write")
    # The server needs keepalives of its own, to notice a client that has vanished.
    servers = [f"-c tcp_{name.removeprefix('tcp_')}={found[name]}" for name in _KEEPALIVES]
    return found | {"options": " ".join([given.get("options", ""), *servers]).strip()}
