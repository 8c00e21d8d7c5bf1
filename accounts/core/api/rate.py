"""The API rate: a leaky bucket for each user, kept in PostgreSQL so that it holds across processes.

A request is counted in the statement that finds its token. That commits before any action begins, so a
refused action still counts, and one user's requests never queue behind each other's transactions.
"""

import math

from django.conf import settings
from django.db import connection
from rest_framework.exceptions import Throttled

from accounts.core import prepared
from accounts.models import User

_LEVEL = """greatest(0, least(bucket.level, %(requests)s::float8) - %(per_second)s::float8
    * greatest(0, date_part('epoch', clock_timestamp() - bucket.measured_at)))"""
_COUNT = f"""
    INSERT INTO accounts_apiusage AS bucket (user_id, level, measured_at)
    SELECT id, 1, clock_timestamp() FROM caller
    ON CONFLICT (user_id) DO UPDATE SET level = {_LEVEL} + 1, measured_at = clock_timestamp()
    WHERE {_LEVEL} + 1 <= %(requests)s::float8
    RETURNING 1
"""


def admit(condition: str, **params: object) -> User | None:
    """The user who meets an SQL condition, with one request counted against them."""
    find = f"SELECT {prepared.columns(User)} FROM accounts_user WHERE {condition}"
    if settings.CASINO_API_RATE is None:
        found = prepared.rows(find, params)
        return prepared.instance(User, found[0]) if found else None
    requests, seconds = settings.CASINO_API_RATE
    found = prepared.rows(
        f"WITH caller AS ({find}), counted AS ({_COUNT}) SELECT *, EXISTS (TABLE counted) FROM caller",
        params | {"requests": float(requests), "per_second": requests / seconds},
    )
    if not found:
        return None
    *values, has_room = found[0]
    if not has_room:
        raise Throttled(math.ceil(seconds / requests))
    return prepared.instance(User, values)


def stop_logging_usage(**_: object) -> None:
    """Unlogged, a count waits for no disk. A crash only empties the buckets. Models cannot declare this."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_class WHERE oid = to_regclass('accounts_apiusage') AND relpersistence = 'p'"
        )
        if cursor.fetchone():
            cursor.execute("ALTER TABLE accounts_apiusage SET UNLOGGED")
