"""Leaky buckets, which limit how often each user does something. They are in PostgreSQL, so all processes share them.

A count locks its row until it commits. So a request is counted before its action begins, which also means that a
refused request counts. An allowance is counted inside its action, in a bucket that no request uses.
"""

import ipaddress
import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import orjson
from django.db import connection

from accounts.core import groups
from accounts.core.sql import prepared

_COUNT = """
    INSERT INTO accounts_bucketlevel AS old (user_id, name, size, seconds, level, last_admitted, measured_at)
    SELECT (asked ->> 0)::bigint, asked ->> 1, (asked ->> 2)::int, (asked ->> 3)::int,
        (asked ->> 4)::int, (asked ->> 4)::int, clock_timestamp()
    FROM json_array_elements(%s::json) asked
    ON CONFLICT (user_id, name) DO UPDATE SET (size, seconds, level, last_admitted, measured_at) = (
        SELECT excluded.size, excluded.seconds, drained + admitted, admitted, now
        FROM clock_timestamp() now,
            greatest(0, date_part('epoch', now - old.measured_at)) elapsed,
            greatest(0, least(old.level, excluded.size) - elapsed * excluded.size / excluded.seconds) drained,
            least(excluded.last_admitted, floor(excluded.size - drained)) admitted
    )
    RETURNING user_id, name, last_admitted
"""

_DELETE_EMPTY = """
    DELETE FROM accounts_bucketlevel WHERE (user_id, name) IN (
        SELECT user_id, name FROM accounts_bucketlevel
        WHERE measured_at + seconds * interval '1 second' < clock_timestamp() FOR UPDATE SKIP LOCKED
    )
"""

NOBODY = 0
"""The user id of visitors who are not signed in."""

Who = int | str
"""A user's id, or else a visitor's network address."""


class Bucket(NamedTuple):
    """It admits `size` at once, and then `size` more in every `seconds`, evenly spread."""

    name: str
    size: int
    seconds: int

    @property
    def wait(self) -> int:
        """The seconds after which a full bucket has room for one more."""
        return math.ceil(self.seconds / self.size)


def of(who: Who, bucket: Bucket) -> tuple[int, Bucket]:
    """What to count for a user or a visitor. Each network has a bucket of its own among those of `NOBODY`."""
    if isinstance(who, int):
        return who, bucket
    return NOBODY, bucket._replace(name=f"{bucket.name} from {_network(who)}")


def _network(text: str) -> str:
    """One IPv6 customer has a whole /64 to choose from."""
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return "an unknown address"
    if isinstance(address, ipaddress.IPv4Address):
        return str(address)
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))


def admit(user_id: int, bucket: Bucket) -> bool:
    """Count one, unless the user's bucket is full."""
    return groups.together(admit_all, (user_id, bucket))


def admit_all(requests: Sequence[tuple[int, Bucket]]) -> list[bool]:
    """Count many in one statement, and say of each whether it fitted. A user's earlier requests fit first."""
    if not requests:
        return []
    in_order = sorted(Counter(requests).items())  # So that two of these statements cannot deadlock.
    asked = [(user_id, *bucket, min(count, bucket.size)) for (user_id, bucket), count in in_order]
    room = {(user_id, name): n for user_id, name, n in prepared.rows(_COUNT, [orjson.dumps(asked).decode()])}
    fitted = []
    for user_id, bucket in requests:
        fitted.append(room[user_id, bucket.name] > 0)
        room[user_id, bucket.name] -= 1
    return fitted


def delete_empty() -> None:
    """Or every address that ever visited would keep a row."""
    with connection.cursor() as cursor:
        cursor.execute(_DELETE_EMPTY)


def stop_logging(**_: object) -> None:
    """Make the tables unlogged, so that a count never waits for the disk. A crash only empties the buckets."""
    with connection.cursor() as cursor:
        for table in ("accounts_bucketlevel", "accounts_apiusage"):
            cursor.execute(
                "SELECT 1 FROM pg_class WHERE oid = to_regclass(%s) AND relpersistence = 'p'", [table]
            )
            if cursor.fetchone():
                cursor.execute(f"ALTER TABLE {table} SET UNLOGGED")
