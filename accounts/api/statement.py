from datetime import date
from typing import Any

from django.conf import settings
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.core.api.callers import caller
from accounts.core.api.paging import PAGE_PARAMETERS, OldestFirst
from accounts.core.api.schema import AmountField
from accounts.core.filters import DayRange
from accounts.ledger import statement
from accounts.models import Entry

DAY_PARAMETERS = [
    OpenApiParameter("from", date, description="The first gaming day."),
    OpenApiParameter("to", date, description="The last gaming day."),
]


class StatementEntrySerializer(serializers.Serializer[Any]):
    entry = serializers.IntegerField(source="sequence", help_text="Counts from 1 in each wallet.")
    gaming_day = serializers.DateField()
    time = serializers.DateTimeField(source="created_at")
    kind = serializers.ChoiceField(Entry.Kind.values)
    description = serializers.CharField(source="memo")
    amount = AmountField(help_text="Positive into the wallet.")
    balance = AmountField(source="balance_after")


class StatementSerializer(serializers.Serializer[Any]):
    date_from = serializers.DateField()
    date_to = serializers.DateField()
    currency = serializers.CharField()
    opening_balance = AmountField(source="opening", help_text="Of the whole range, on every page.")
    closing_balance = AmountField(source="closing")
    results = StatementEntrySerializer(many=True)
    next = serializers.URLField(allow_null=True)


class InSequence(OldestFirst):
    ordering = "sequence"


@extend_schema(parameters=[*DAY_PARAMETERS, *PAGE_PARAMETERS], responses=StatementSerializer)
@api_view(["GET"])
def own_statement(request: Request) -> Response:
    """The caller's wallet entries, oldest first. By default, the month so far."""
    player, pages = caller(request), InSequence()
    found = statement.of(player, player.pk, **DayRange(request.query_params).read())
    page = {"results": pages.paginate_queryset(found.entries, request), "next": pages.get_next_link()}
    return Response(StatementSerializer(vars(found) | page | {"currency": settings.CASINO_CURRENCY}).data)
