"""An event as a partner gets it, in the feed and in a webhook alike. `schema.py` describes the same form."""

from datetime import UTC, datetime
from typing import Any

import orjson
from django.conf import settings

from accounts.core import money
from casino.partners.models.events import Event, public_id

COLUMNS = """event.id, event.position, event.nonce::text, event.type,
    to_char(event.created_at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"'), event.facts::text,
    (SELECT external_id FROM partners_partnerplayer WHERE user_id = event.player_id)"""
"""What `show` takes. Text is the cheapest to read, and every bet of a partner's comes through here."""

_AMOUNTS = ("stake", "returned", "previous_returned", "net", "amount", "balance")


def show(
    event_id: int, position: int, nonce: str, type: str, timestamp: str, facts: str, player: str
) -> dict[str, Any]:
    data = {"player": player, **orjson.loads(facts)}
    if type == Event.Type.PLAYER_EXCLUDED:
        until = datetime.fromisoformat(data["until"]).astimezone(UTC)
        data["until"] = until.isoformat().replace("+00:00", "Z")
    else:
        if type != Event.Type.TRANSFER_COMPLETED:
            data["net"] = _net(type, data)
        data |= {name: money.to_text(data[name]) for name in _AMOUNTS if name in data}
        data["currency"] = settings.CASINO_CURRENCY
    return {
        "id": public_id(event_id, nonce),
        "type": type,
        "timestamp": timestamp,
        "sequence": position,
        "cursor": cursor(position, nonce),
        "data": data,
    }


def cursor(position: int, nonce: str) -> str:
    return f"{position}-{nonce[-12:]}"


def _net(type: str, bet: dict[str, Any]) -> int:
    """What the event adds to the player's winnings."""
    won: int = bet["returned"] - bet["stake"]
    if type == Event.Type.BET_CORRECTED:
        return int(bet["returned"] - bet["previous_returned"])
    if type == Event.Type.BET_VOIDED:
        return -won if bet["was_settled"] else 0
    return won
