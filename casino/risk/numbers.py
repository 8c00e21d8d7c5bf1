"""Ids that give nothing away. A gap in a plain sequence would show a manager that something is hidden from them."""

import secrets
from datetime import UTC, datetime, timedelta

from django.db import connection
from django.db.models import Max

from casino.risk.models import MONEY_KINDS, PLAY_KINDS, Alert

_EPOCH = datetime(2026, 1, 1, tzinfo=UTC)
_TICK = timedelta(seconds=1)
"""Short, since a burst of alerts runs ahead of the clock by a tick each, and lists are in the order of ids."""


def for_alert(kind: str, now: datetime) -> int:
    """Odd for play and even for money, and rising with the clock. Call it under the job's lock."""
    is_play = kind in PLAY_KINDS
    last = Alert.objects.filter(kind__in=PLAY_KINDS if is_play else MONEY_KINDS).aggregate(id=Max("pk"))["id"]
    return 2 * max((now - _EPOCH) // _TICK, (last or 0) // 2 + 1) + is_play


def skip_audit_ids() -> None:
    """Leave a gap of any size, or none, in the audit log's ids, so that a hidden event's gap is nothing unusual."""
    with connection.cursor() as cursor:
        while secrets.randbelow(2):
            cursor.execute("SELECT nextval(pg_get_serial_sequence('accounts_auditevent', 'id'))")
