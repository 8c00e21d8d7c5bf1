from typing import Any

from django.conf import settings
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.core import money, rights
from accounts.core.api.callers import caller
from accounts.core.api.schema import AmountField
from accounts.models import Wallet


class WalletSerializer(serializers.Serializer[Any]):
    balance = AmountField()
    currency = serializers.CharField()


@extend_schema(responses=WalletSerializer)
@api_view(["GET"])
def wallet(request: Request) -> Response:
    """The caller's balance."""
    player = caller(request)
    rights.require_player(player)
    balance = Wallet.objects.get(pk=player.pk).balance
    return Response({"balance": money.to_text(balance), "currency": settings.CASINO_CURRENCY})
