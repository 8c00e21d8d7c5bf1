from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.core.api.callers import caller
from baccarat.models.corrections import bring_up_to_date
from baccarat.records import access
from baccarat.serializers.rounds import RoundSerializer, ShoeSerializer


@extend_schema(responses=RoundSerializer)
@api_view(["GET"])
def round_detail(request: Request, id: int) -> Response:
    """A round that the caller has bet on, with their bets. Staff may read any."""
    round = access.round_for(caller(request), id)
    bets = access.own_bets(caller(request), round)
    bring_up_to_date([round], bets)
    return Response(RoundSerializer.of(round, bets))


@extend_schema(responses=ShoeSerializer)
@api_view(["GET"])
def shoe_detail(request: Request, id: int) -> Response:
    """A shoe that the caller has played. Staff may read any."""
    return Response(ShoeSerializer.build(access.shoe_for(caller(request), id)))
