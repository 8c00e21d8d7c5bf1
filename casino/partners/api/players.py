from typing import Any

from django.conf import settings
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.core.api.callers import read_body
from accounts.core.api.json import time_text
from accounts.core.api.schema import AmountField
from accounts.ledger import game
from accounts.protection import breaks
from casino.partners import players
from casino.partners.api.access import partner_of, partner_view
from casino.partners.models import PartnerPlayer

EXTERNAL_ID = OpenApiParameter(
    "external_id", location=OpenApiParameter.PATH, description="Your own id for the player."
)
_STATUSES = ["active", "time_out", "exclusion", "blocked", "closed"]


class NewPartnerPlayerSerializer(serializers.Serializer[Any]):
    date_of_birth = serializers.DateField(help_text="The player must be of the casino's minimum age.")


class PartnerPlayerSerializer(serializers.Serializer[Any]):
    external_id = serializers.CharField()
    username = serializers.CharField(source="user.username", help_text="What the casino's staff call them.")
    date_of_birth = serializers.DateField(source="user.date_of_birth")
    balance = AmountField(
        source="user.wallet.balance", help_text="A void or correction can make it negative."
    )
    currency = serializers.SerializerMethodField()
    status = serializers.SerializerMethodField(help_text="Only an active player can bet or be paid in.")
    excluded_until = serializers.SerializerMethodField(help_text="The end of the break that is on, if any.")
    has_open_bets = serializers.SerializerMethodField(help_text="If so, more money may yet come back.")
    test_player = serializers.BooleanField(
        source="user.wallet.is_test", help_text="A test player's money is not real, and nobody owes it."
    )

    def get_currency(self, player: PartnerPlayer) -> str:
        return str(settings.CASINO_CURRENCY)

    @extend_schema_field({"type": "string", "enum": _STATUSES})
    def get_status(self, player: PartnerPlayer) -> str:
        wallet = player.user.wallet
        if not player.user.is_active:
            return "closed"
        if breaks.current(wallet):
            return wallet.break_kind
        return "blocked" if wallet.blocked_reason else "active"

    @extend_schema_field(serializers.DateTimeField(allow_null=True))
    def get_excluded_until(self, player: PartnerPlayer) -> str | None:
        wallet = player.user.wallet
        return time_text(wallet.break_until) if breaks.current(wallet) else None

    def get_has_open_bets(self, player: PartnerPlayer) -> bool:
        return self.context["has_open_bets"] is True


@extend_schema(tags=["partner"], parameters=[EXTERNAL_ID])
@extend_schema(
    methods=["GET"],
    operation_id="get_player",
    description="One of your players, with their balance.",
    responses=PartnerPlayerSerializer,
)
@extend_schema(
    methods=["PUT"],
    operation_id="put_player",
    description="Make a player (201), or find one and correct their date of birth (200). It is safe to repeat.",
    request=NewPartnerPlayerSerializer,
    responses={200: PartnerPlayerSerializer, 201: PartnerPlayerSerializer},
)
@partner_view(["GET", "PUT"])
def player(request: Request, external_id: str) -> Response:
    partner, is_new = partner_of(request), False
    if request.method == "PUT":
        born = read_body(request, NewPartnerPlayerSerializer)["date_of_birth"]
        found, is_new = players.put(partner, external_id, born)
    else:
        found = players.find(partner, external_id)
    # The balance is read second. Otherwise a bet could settle in between, and show in neither.
    context = {"has_open_bets": game.registered().has_open_stakes(found.pk)}
    found.user.wallet.refresh_from_db()
    return Response(PartnerPlayerSerializer(found, context=context).data, 201 if is_new else 200)
