from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.core.api.callers import caller, read_body
from accounts.core.api.schema import AmountField
from accounts.protection import playtime


class IntervalSerializer(serializers.Serializer[Any]):
    minutes = serializers.IntegerField(
        min_value=playtime.CHECK_MINUTES[0],
        max_value=playtime.CHECK_MINUTES[-1],
        allow_null=True,
        help_text="Of play between checks. Null for no checks.",
    )


class RealityCheckSerializer(IntervalSerializer):
    due = serializers.BooleanField(source="is_due", help_text="While it is, bets are refused.")
    day = serializers.DateField(help_text="The gaming day of the last bet, which the figures cover.")
    minutes_played = serializers.IntegerField()
    staked = AmountField()
    net = AmountField(help_text="A stake in an open round counts as lost.")


@extend_schema(methods=["GET"], responses=RealityCheckSerializer)
@extend_schema(methods=["PUT"], request=IntervalSerializer, responses=RealityCheckSerializer)
@api_view(["GET", "PUT"])
def reality_check(request: Request) -> Response:
    """The caller's reality check: its interval, whether it is due, and what it shows."""
    if request.method == "PUT":
        body = read_body(request, IntervalSerializer)
        playtime.choose_check(caller(request), body["minutes"])
    return _shown(request)


@extend_schema(request=None, responses=RealityCheckSerializer)
@api_view(["POST"])
def acknowledge(request: Request) -> Response:
    """Acknowledge a reality check that is due. If none is, nothing changes."""
    playtime.acknowledge_check(caller(request))
    return _shown(request)


def _shown(request: Request) -> Response:
    return Response(RealityCheckSerializer(playtime.check_of(caller(request))).data)
