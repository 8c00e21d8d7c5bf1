"""The API's rate limit: a leaky bucket for each user, kept in PostgreSQL so that it holds across processes.

The count commits before the request's action begins. So a refused action still counts, and one user's requests
never wait for each other's transactions.
"""

import math

from django.conf import settings
from django.db import connection
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from accounts.core import prepared

_LEVEL = """greatest(0, least(bucket.level, %(requests)s::float8) - %(per_second)s::float8
    * greatest(0, date_part('epoch', clock_timestamp() - bucket.measured_at)))"""
# Returns no row, and counts nothing, if the bucket is full.
_COUNT = f"""
    INSERT INTO accounts_apiusage AS bucket (user_id, level, measured_at)
    VALUES (%(user)s, 1, clock_timestamp())
    ON CONFLICT (user_id) DO UPDATE SET level = {_LEVEL} + 1, measured_at = clock_timestamp()
    WHERE {_LEVEL} + 1 <= %(requests)s::float8
    RETURNING 1
"""


class UserThrottle(BaseThrottle):
    """DRF's own throttles read and then write a cache, so requests that arrive together can all get through."""

    def allow_request(self, request: Request, view: object) -> bool:
        if settings.CASINO_API_RATE is None or not request.user.is_authenticated:
            return True
        requests, seconds = settings.CASINO_API_RATE
        bucket = {"user": request.user.pk, "requests": float(requests), "per_second": requests / seconds}
        return bool(prepared.rows(_COUNT, bucket))

    def wait(self) -> int:
        assert settings.CASINO_API_RATE
        requests, seconds = settings.CASINO_API_RATE
        return math.ceil(seconds / requests)


def stop_logging_usage(**_: object) -> None:
    """Make the table unlogged, so that a count never waits for the disk. A crash only empties the buckets."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_class WHERE oid = to_regclass('accounts_apiusage') AND relpersistence = 'p'"
        )
        if cursor.fetchone():
            cursor.execute("ALTER TABLE accounts_apiusage SET UNLOGGED")
