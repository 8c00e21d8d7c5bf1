from typing import Any

from django.conf import settings
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.calendar import days
from accounts.core.api.schema import AmountField
from casino.partners import setup
from casino.partners.api.access import partner_of, partner_view


class PartnerSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    is_active = serializers.BooleanField(
        help_text="False while you are suspended, and cannot make players, transfer in or launch."
    )
    origins = serializers.ListField(
        child=serializers.CharField(), help_text="The sites that may frame the game."
    )
    webhook_url = serializers.CharField(help_text="Empty if no webhooks are sent.")
    currency = serializers.CharField()
    minimum_age = serializers.IntegerField()
    daily_cap = AmountField(allow_null=True, help_text="The most that net_today may reach. Null is no cap.")
    net_today = AmountField(help_text="This gaming day's real transfers, in less out.")
    gaming_day = serializers.DateField()
    resets_at = serializers.DateTimeField(help_text="When this gaming day ends.")


@extend_schema(tags=["partner"], operation_id="get_partner", responses=PartnerSerializer)
@partner_view(["GET"])
def standing(request: Request) -> Response:
    """How you are set up, and how much of today's cap you have used. It also shows that a token works."""
    partner, today = partner_of(request), days.today()
    facts = setup.stored(partner) | {
        "name": partner.name,
        "currency": settings.CASINO_CURRENCY,
        "minimum_age": settings.CASINO_MINIMUM_AGE,
        "net_today": partner.days.filter(gaming_day=today).values_list("net", flat=True).first() or 0,
        "gaming_day": today,
        "resets_at": days.end_of(today),
    }
    return Response(PartnerSerializer(facts).data)
