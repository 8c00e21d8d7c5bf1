"""The sender's side of the database: what is due, the log of what was tried, and when to try again.

A webhook stays due until its outcome is stored, so one that a crash interrupts is sent again.
"""

import hashlib
import random
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple
from uuid import UUID

import orjson
from django.db import connection

from accounts.core.actions import action
from casino.partners.events import feed, wire
from casino.partners.models import Partner, WebhookDelivery, WebhookEndpoint

RETRY_AFTER = (5, 10, 20, 60, 120, 300, 600, 1800, 3600, 2 * 3600, 4 * 3600, 6 * 3600)
"""Seconds after each failure. The last is repeated."""
RETRY_FOR = timedelta(days=3)
LEASE = timedelta(seconds=10)

_WITH_WORK = f"""
    SELECT id FROM partners_partner partner
    WHERE NOT EXISTS (
        SELECT FROM partners_webhookendpoint WHERE partner_id = partner.id AND held_until > clock_timestamp()
    ) AND (
        (SELECT true {feed.unplaced("partner.id")} LIMIT 1)
        OR is_active AND webhook_url <> '' AND (
            SELECT min(due_at) FROM partners_webhookdelivery WHERE partner_id = partner.id AND status = 'waiting'
        ) <= CASE WHEN (SELECT settings_hash FROM partners_webhookendpoint WHERE partner_id = partner.id)
            = encode(sha256(convert_to(webhook_url || webhook_secret, 'UTF8')), 'hex')
            THEN clock_timestamp() ELSE 'infinity' END
    )
"""
_HOLD = """
    INSERT INTO partners_webhookendpoint AS endpoint (partner_id, holder, held_until, settings_hash, problem)
    VALUES (%(partner)s, %(holder)s, clock_timestamp() + %(lease)s * interval '1s', '', '')
    ON CONFLICT (partner_id) DO UPDATE SET holder = excluded.holder, held_until = excluded.held_until
    WHERE endpoint.holder = excluded.holder OR (endpoint.held_until > clock_timestamp()) IS NOT TRUE
    RETURNING clock_timestamp(), settings_hash, failing_since
"""
# If someone pressed "Send again" meanwhile, the attempt is logged and the webhook stays due.
_RECORD = """
    UPDATE partners_webhookdelivery SET attempts = attempts || tried.entry, (status, due_at, failures) = (
        SELECT next, CASE WHEN is_stale THEN due_at WHEN next = 'waiting' THEN %(now)s + pause * interval '1s' END,
            failures + (NOT is_stale AND pause IS NOT NULL)::int
        FROM (SELECT queued_at <> queued::timestamptz OR status <> 'waiting' AS is_stale) one, LATERAL (
            SELECT CASE WHEN is_stale THEN status WHEN pause IS NULL THEN 'delivered'
                WHEN queued_at <= %(too_old)s THEN 'failed' ELSE 'waiting' END AS next
        ) two
    )
    FROM json_to_recordset(%(tried)s::json) tried (id bigint, queued text, pause float, entry jsonb)
    WHERE event_id = ANY(ARRAY[tried.id])
"""
_IS_DUE = """partner_id = %(partner)s AND status = 'waiting' AND due_at <= %(now)s
    AND event_id <> ALL(%(busy)s::bigint[])"""
# First retries go ahead of any backlog, so that they start promptly.
_DUE = f"""
    SELECT due.failures, due.queued_at::text, {wire.COLUMNS} FROM (
        (SELECT * FROM partners_webhookdelivery WHERE {_IS_DUE} AND failures = 1 ORDER BY due_at LIMIT %(most)s)
        UNION ALL
        (SELECT * FROM partners_webhookdelivery WHERE {_IS_DUE} AND failures <> 1
            ORDER BY due_at, event_id LIMIT %(most)s)
        LIMIT %(most)s
    ) due, LATERAL (SELECT * FROM partners_event WHERE id = due.event_id OFFSET 0) event
"""


class Message(NamedTuple):
    pk: int
    failures: int
    queued_at: str
    public_id: str
    body: bytes


class Attempt(NamedTuple):
    message: Message
    entry: dict[str, Any]
    """For `WebhookDelivery.attempts`."""


class Turn(NamedTuple):
    url: str
    """Empty if nothing may be sent now."""
    secrets: list[str]
    messages: list[Message]


def partners_with_work() -> list[int]:
    with connection.cursor() as cursor:
        return [partner_id for (partner_id,) in cursor.execute(_WITH_WORK).fetchall()]


def exchange(
    partner_id: int, holder: UUID, tried: Sequence[Attempt], busy: list[int], most: int
) -> Turn | None:
    """Store what was tried, and take up to `most` more, apart from the `busy`. None if another worker has the lease."""
    feed.place(partner_id)
    return _exchange(partner_id, holder, tried, busy, most)


def release(partner_id: int, holder: UUID) -> None:
    WebhookEndpoint.objects.filter(pk=partner_id, holder=holder).update(holder=None, held_until=None)


@action
def _exchange(
    partner_id: int, holder: UUID, tried: Sequence[Attempt], busy: list[int], most: int
) -> Turn | None:
    with connection.cursor() as cursor:
        # Losing this commit in a crash would only send some webhooks again.
        cursor.execute("SET LOCAL synchronous_commit = off")
        held = cursor.execute(
            _HOLD, {"partner": partner_id, "holder": holder, "lease": LEASE.seconds}
        ).fetchone()
        if held is None:
            return None
        now, settings_hash, failing_since = held
        if tried:
            _record(tried, now)
            _note_health(partner_id, tried, failing_since, now)
        partner = Partner.objects.get(pk=partner_id)
        _notice_change(partner, settings_hash, now)
        if not (partner.is_active and partner.webhook_url):
            return Turn("", [], [])
        rows = cursor.execute(
            _DUE, {"partner": partner_id, "now": now, "busy": busy, "most": most}
        ).fetchall()
    return Turn(partner.webhook_url, partner.signing_secrets(now), [_message(*row) for row in rows])


def _message(failures: int, queued_at: str, *columns: Any) -> Message:
    event = wire.show(*columns)
    return Message(columns[0], failures, queued_at, event["id"], orjson.dumps(event))


def _record(tried: Sequence[Attempt], now: datetime) -> None:
    rows = [
        {
            "id": message.pk,
            "queued": message.queued_at,
            "pause": _pause(message.failures) if "problem" in entry else None,
            "entry": entry,
        }
        for message, entry in tried
    ]
    with connection.cursor() as cursor:
        cursor.execute(
            _RECORD, {"tried": orjson.dumps(rows).decode(), "now": now, "too_old": now - RETRY_FOR}
        )


def _pause(earlier_failures: int) -> float:
    """A little varied, so that what failed together does not all come back together."""
    return RETRY_AFTER[min(earlier_failures, len(RETRY_AFTER) - 1)] * random.uniform(0.9, 1.1)


def _note_health(
    partner_id: int, tried: Sequence[Attempt], failing_since: datetime | None, now: datetime
) -> None:
    endpoint = WebhookEndpoint.objects.filter(pk=partner_id)
    if all("problem" in each.entry for each in tried):
        endpoint.update(failing_since=failing_since or now, problem=tried[-1].entry["problem"])
    elif failing_since:
        endpoint.update(failing_since=None, problem="")


def _notice_change(partner: Partner, last_hash: str, now: datetime) -> None:
    """A new address or secret is probably the repair, so whatever is waiting is tried at once."""
    new_hash = hashlib.sha256(f"{partner.webhook_url}{partner.webhook_secret}".encode()).hexdigest()
    if new_hash != last_hash:
        WebhookEndpoint.objects.filter(pk=partner.pk).update(settings_hash=new_hash)
        waiting = WebhookDelivery.objects.filter(partner=partner, status=WebhookDelivery.Status.WAITING)
        waiting.filter(due_at__gt=now).update(due_at=now)
