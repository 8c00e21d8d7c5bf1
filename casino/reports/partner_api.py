"""The route by which a partner fetches its own statement."""

from datetime import date
from typing import Any

from django.conf import settings
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.calendar import days
from accounts.core.api.schema import AmountField
from casino.journal import statements
from casino.partners.api.access import partner_of, partner_view
from casino.reports.actions import check_period
from casino.reports.api import PeriodSerializer


class PartnerStatementSerializer(PeriodSerializer):
    partner = serializers.CharField()
    currency = serializers.CharField()
    provisional = serializers.BooleanField(
        help_text="Whether any of its days is not closed. If none, it is final."
    )

    def get_fields(self) -> dict[str, serializers.Field[Any, Any, Any, Any]]:
        amounts = {name: AmountField(help_text=meaning) for name, meaning in statements.FIGURES.items()}
        return super().get_fields() | amounts


@extend_schema(
    tags=["partner"],
    operation_id="get_statement",
    parameters=[PeriodSerializer],
    responses=PartnerStatementSerializer,
)
@partner_view(["GET"])
def statement(request: Request) -> Response:
    """What you and the house owe each other for up to 731 gaming days. Test play is left out."""
    partner, asked = partner_of(request), PeriodSerializer(data=request.query_params.dict())
    asked.is_valid(raise_exception=True)
    first, last = asked.validated_data["first_day"], asked.validated_data["last_day"]
    check_period(first, last)
    # Read first, so that a day which closes meanwhile cannot make earlier figures pass for final.
    closed_through = days.read().house.closed_through or date.min
    (found,) = statements.of_period(first, last, partner.pk)
    about = {
        "partner": partner.name,
        "currency": settings.CASINO_CURRENCY,
        "provisional": last > closed_through,
    }
    return Response(PartnerStatementSerializer(asked.validated_data | about | found.amounts).data)


urlpatterns = [path("statement/", statement)]
