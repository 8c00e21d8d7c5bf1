"""Events and their webhook in the OpenAPI schema. These only describe: `wire.py` makes the JSON."""

from typing import Any

from drf_spectacular.utils import PolymorphicProxySerializer, extend_schema_field
from rest_framework import serializers

from accounts.core.api.schema import AmountField
from accounts.models.ledger import BreakKind
from baccarat.engine.payouts import Result
from casino.partners.models import Event, Transfer

_RESULTS = [each.value for each in Result]


class _Data(serializers.Serializer[Any]):
    player = serializers.CharField(help_text="Your id for the player.")


class _MoneyData(_Data):
    currency = serializers.CharField()
    gaming_day = serializers.DateField(help_text="The day on which the books count this event.")
    test_player = serializers.BooleanField(help_text="If true, it is not real money.")


class _BetData(_MoneyData):
    bet = serializers.IntegerField(help_text="The same in every event about this bet.")
    round = serializers.IntegerField()
    table = serializers.CharField()
    spot = serializers.CharField()
    stake = AmountField()
    returned = AmountField(help_text="The stake and the winnings, or zero for a loss.")
    net = AmountField(help_text="What this event adds to the player's winnings. Add it up for your tally.")


class BetSettledData(_BetData):
    result = serializers.ChoiceField(_RESULTS)


class BetVoidedData(_BetData):
    returned = AmountField(help_text="The pay-out that was taken back, after any corrections.")
    was_settled = serializers.BooleanField(
        help_text="If false, this is the bet's only event, and `net` is zero."
    )


class BetCorrectedData(BetSettledData):
    previous_returned = AmountField(help_text="What `returned` replaces.")


class TransferCompletedData(_MoneyData):
    id = serializers.CharField(help_text="Your id for the transfer.")
    direction = serializers.ChoiceField(Transfer.Direction.values)
    amount = AmountField()
    balance = AmountField(help_text="Just after the transfer.")


class PlayerExcludedData(_Data):
    kind = serializers.ChoiceField(BreakKind.values)
    until = serializers.DateTimeField()


def _envelope(event_type: str, data: type[_Data]) -> type[serializers.Serializer[Any]]:
    fields = {
        "id": serializers.CharField(help_text="Unique, and the same as the header `webhook-id`."),
        "type": serializers.ChoiceField([event_type]),
        "timestamp": serializers.DateTimeField(help_text="When it happened."),
        "sequence": serializers.IntegerField(help_text="Its place in your feed, from 1, with no gap."),
        "cursor": serializers.CharField(help_text="Reads the feed from just after this event."),
        "data": data(),
    }
    return type(data.__name__.replace("Data", "Event"), (serializers.Serializer,), fields)


_DATA: dict[str, type[_Data]] = {
    Event.Type.BET_SETTLED.value: BetSettledData,
    Event.Type.BET_VOIDED.value: BetVoidedData,
    Event.Type.BET_CORRECTED.value: BetCorrectedData,
    Event.Type.TRANSFER_COMPLETED.value: TransferCompletedData,
    Event.Type.PLAYER_EXCLUDED.value: PlayerExcludedData,
}


@extend_schema_field(
    PolymorphicProxySerializer(
        "PartnerEvent", {name: _envelope(name, data) for name, data in _DATA.items()}, "type"
    )
)
class _EventField(serializers.JSONField):
    pass


class EventPageSerializer(serializers.Serializer[Any]):
    results = serializers.ListField(child=_EventField(), help_text="Oldest first.")
    cursor = serializers.CharField(help_text="Send it as `after` next time, even if there were no results.")
    has_more = serializers.BooleanField(help_text="Whether more events are ready now.")


_HEADERS = {
    "webhook-id": "The event's id, the same at every attempt.",
    "webhook-timestamp": "When this attempt was made, in Unix time.",
    "webhook-signature": "`v1,` and the signature. There are two while a secret is being replaced.",
}


def add_webhook(result: dict[str, Any], **_: object) -> dict[str, Any]:
    """OpenAPI 3.0 has no place for webhooks, so this uses the customary extension."""
    event = {"schema": {"$ref": "#/components/schemas/PartnerEvent"}}
    operation = {
        "operationId": "receive_event",
        "description": "The casino posts each event to your address, signed as Standard Webhooks specifies.",
        "tags": ["partner"],
        "parameters": [
            {
                "name": name,
                "in": "header",
                "required": True,
                "description": text,
                "schema": {"type": "string"},
            }
            for name, text in _HEADERS.items()
        ],
        "requestBody": {"required": True, "content": {"application/json": event}},
        "responses": {"2XX": {"description": "Accepted. After any other answer it is sent again."}},
    }
    return result | {"x-webhooks": {"event": {"post": operation}}}
