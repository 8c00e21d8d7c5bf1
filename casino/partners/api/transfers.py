from typing import Any

from django.conf import settings
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.core.api.callers import read_body
from accounts.core.api.paging import PAGE_PARAMETERS, NewestFirst, paged
from accounts.core.api.schema import AmountField
from accounts.core.refusals import Code, Refusal
from casino.partners import players, transfers
from casino.partners.api.access import partner_of, partner_view
from casino.partners.api.fields import IdField
from casino.partners.models import Transfer

REPLAYED = "Idempotent-Replayed"


class NewTransferSerializer(serializers.Serializer[Any]):
    id = IdField(help_text="Your own id for the transfer. It is the idempotency key, and never expires.")
    player = IdField(help_text="The player's external id.")
    direction = serializers.ChoiceField(Transfer.Direction.values, help_text="Into or out of the wallet.")
    amount = AmountField(help_text="Above zero.")
    currency = serializers.CharField(required=False, help_text="If given, it must be the casino's.")


class TransferSerializer(serializers.Serializer[Any]):
    id = serializers.CharField(source="external_id")
    player = serializers.CharField(source="player.external_id")
    direction = serializers.ChoiceField(Transfer.Direction.values)
    amount = AmountField()
    currency = serializers.SerializerMethodField()
    status = serializers.SerializerMethodField(help_text="A transfer is never pending.")
    balance = AmountField(source="balance_after", help_text="The player's, just after this transfer.")
    test_player = serializers.BooleanField(source="is_test")
    created_at = serializers.DateTimeField()
    gaming_day = serializers.DateField()

    def get_currency(self, transfer: Transfer) -> str:
        return str(settings.CASINO_CURRENCY)

    @extend_schema_field({"type": "string", "enum": ["done"]})
    def get_status(self, transfer: Transfer) -> str:
        return "done"


class TransferFilterSerializer(serializers.Serializer[Any]):
    player = IdField(required=False, help_text="Only this player's.")
    gaming_day = serializers.DateField(required=False, help_text="Only this gaming day's.")


@extend_schema(tags=["partner"])
@extend_schema(
    methods=["GET"],
    operation_id="list_transfers",
    description="Your transfers, newest first.",
    parameters=[TransferFilterSerializer, *PAGE_PARAMETERS],
    responses=paged(TransferSerializer),
)
@extend_schema(
    methods=["POST"],
    operation_id="create_transfer",
    description="Move money into or out of a wallet, exactly once. A repeat gets the first answer again. "
    "After a timeout, a 5xx, a 429 or `busy`, send the same request until it is answered.",
    parameters=[
        OpenApiParameter(
            REPLAYED, bool, OpenApiParameter.HEADER, description="Only on a repeat.", response=[201]
        )
    ],
    request=NewTransferSerializer,
    responses={201: TransferSerializer},
)
@partner_view(["GET", "POST"])
def all_transfers(request: Request) -> Response:
    return _make(request) if request.method == "POST" else _list(request)


@extend_schema(
    tags=["partner"],
    operation_id="get_transfer",
    parameters=[OpenApiParameter("id", location=OpenApiParameter.PATH, description="As you sent it.")],
    responses=TransferSerializer,
)
@partner_view(["GET"])
def one_transfer(request: Request, id: str) -> Response:
    """A 404 is not final after a timeout, since the request may still be queued. Repeat the POST instead."""
    transfer = transfers.find(partner_of(request), id)
    if transfer is None:
        message = "No transfer has that id so far. If you sent one and got no answer, send it again."
        raise Refusal(Code.NOT_FOUND, message)
    return Response(TransferSerializer(transfer).data)


def _make(request: Request) -> Response:
    body, currency = read_body(request, NewTransferSerializer), settings.CASINO_CURRENCY
    if body.get("currency", currency).upper() != currency:
        raise Refusal(Code.INVALID, "The casino's currency is {name}.", field="currency", name=currency)
    transfer, is_new = transfers.make(
        partner_of(request), body["id"], body["player"], body["direction"], body["amount"]
    )
    return Response(TransferSerializer(transfer).data, 201, headers={} if is_new else {REPLAYED: "true"})


def _list(request: Request) -> Response:
    partner, asked = partner_of(request), TransferFilterSerializer(data=request.query_params.dict())
    asked.is_valid(raise_exception=True)
    filters = dict(asked.validated_data)
    if "player" in filters:
        filters["player"] = players.find(partner, filters["player"], "player")
    pages = NewestFirst()
    rows = pages.paginate_queryset(partner.transfers.select_related("player").filter(**filters), request)
    return pages.get_paginated_response(TransferSerializer(rows, many=True).data)
