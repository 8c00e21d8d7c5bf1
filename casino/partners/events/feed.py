"""A partner's events in one order that never changes.

An event gets its position only once it has committed, under a lock for its partner. So whatever commits late goes
after all that has been read. One player's events keep their order, because each is written under the wallet's lock.
"""

import re
from typing import Any, NamedTuple

from django.db import connection

from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from casino.partners.events import wire
from casino.partners.models import Event

START = "0"
USUAL_PAGE, LARGEST_PAGE = 100, 1000
LOCK = 0x6576_6E74
_PLACED_AT_ONCE = 2 * LARGEST_PAGE
_CURSOR = re.compile(r"([1-9][0-9]{0,17})-[0-9a-f]{12}")


def unplaced(partner: str) -> str:
    """SQL. With `=`, PostgreSQL might look for them along the primary key, through every event there is."""
    return f"""FROM partners_event WHERE partner_id BETWEEN {partner} AND {partner} AND position IS NULL
        ORDER BY partner_id, id"""


_ANY_UNPLACED = f"SELECT {unplaced('%(partner)s')} LIMIT 1"
_PLACE = f"""
    WITH placed AS (
        UPDATE partners_event SET position = waiting.place + (
            SELECT coalesce(max(position), 0) FROM partners_event WHERE partner_id = %(partner)s
        )
        FROM (
            SELECT id, row_number() OVER (ORDER BY partner_id, id) AS place {unplaced("%(partner)s")} LIMIT %(most)s
        ) waiting
        WHERE partners_event.id = ANY(ARRAY[waiting.id]) RETURNING partners_event.id
    )
    INSERT INTO partners_webhookdelivery (event_id, partner_id, status, queued_at, due_at)
    SELECT id, %(partner)s, 'waiting', (SELECT clock_timestamp()), (SELECT clock_timestamp()) FROM placed
    WHERE (SELECT webhook_url <> '' FROM partners_partner WHERE id = %(partner)s)
"""
_PAGE = f"""
    SELECT {wire.COLUMNS} FROM partners_event event WHERE partner_id = %s AND position > %s
    ORDER BY position LIMIT %s
"""


class Page(NamedTuple):
    results: list[dict[str, Any]]
    cursor: str
    has_more: bool


def read(partner_id: int, after: str = START, limit: int = USUAL_PAGE) -> Page:
    """It places what is waiting first, so the feed is current even if no worker is running."""
    position = _position_of(partner_id, after)
    place(partner_id)
    with connection.cursor() as cursor:
        rows = cursor.execute(_PAGE, [partner_id, position, limit + 1]).fetchall()
    results = [wire.show(*row) for row in rows[:limit]]
    return Page(results, results[-1]["cursor"] if results else after, len(rows) > limit)


def shown(event_id: int) -> dict[str, Any]:
    """One event that has its position."""
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {wire.COLUMNS} FROM partners_event event WHERE id = %s", [event_id])
        return wire.show(*cursor.fetchone())


def place(partner_id: int) -> None:
    """Give committed events their positions, and queue their webhooks."""
    with connection.cursor() as cursor:
        if cursor.execute(_ANY_UNPLACED, {"partner": partner_id}).rowcount:
            _place(partner_id)


@action
def _place(partner_id: int) -> None:
    with connection.cursor() as cursor:
        # A statement of its own, so that the next one sees what the lock's last holder wrote.
        cursor.execute("SELECT pg_advisory_xact_lock(%s, %s)", [LOCK, partner_id])
        cursor.execute(_PLACE, {"partner": partner_id, "most": _PLACED_AT_ONCE})


def _position_of(partner_id: int, cursor: str) -> int:
    if cursor == START:
        return 0
    if not (match := _CURSOR.fullmatch(cursor)):
        raise Refusal(Code.INVALID, "That is not a cursor. Send one that the feed gave you.", field="after")
    position = int(match[1])
    nonce = (
        Event.objects.filter(partner=partner_id, position=position).values_list("nonce", flat=True).first()
    )
    if nonce is None or wire.cursor(position, nonce.hex) != cursor:
        raise Refusal(
            Code.CURSOR_LOST,
            "Your feed has no such event. The casino may have been restored, so read again from an earlier cursor.",
            field="after",
        )
    return position
