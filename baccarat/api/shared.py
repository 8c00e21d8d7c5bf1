"""Bets and squeezes at shared and dealer tables."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers as fields
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.core.api.callers import caller, read_body
from accounts.core.api.idempotency import KEY, answer_once
from accounts.core.web import arrival_of
from baccarat.api.slips import SlipSerializer, place_slip
from baccarat.engine.spots import SPOTS
from baccarat.play import reveal, shared, turns
from baccarat.play.bets import Played
from baccarat.serializers.answers import Json, Serializer
from baccarat.serializers.rounds import RoundWithBalanceSerializer


class TakeBackSerializer(Serializer):
    spots = fields.ListField(
        child=fields.ChoiceField(list(SPOTS)), required=False, allow_empty=False, help_text="By default, all."
    )


class SqueezeSerializer(Serializer):
    place = fields.IntegerField(min_value=0, max_value=5, help_text="In dealing order, from 0.")
    peel = fields.IntegerField(
        min_value=0, max_value=reveal.FULLY_PEELED, default=reveal.FULLY_PEELED, help_text="100 turns it."
    )
    direction = fields.IntegerField(
        min_value=0,
        max_value=reveal.LAST_DIRECTION,
        default=0,
        help_text="Which way the edge is pulled, in degrees clockwise from up. 0 lifts the bottom edge.",
    )


class SqueezedSerializer(Serializer):
    card = fields.CharField()


@extend_schema(parameters=[KEY], request=SlipSerializer, responses=RoundWithBalanceSerializer)
@api_view(["POST"])
def place(request: Request, id: int) -> Response:
    """Add bets to an open round."""
    return place_slip(request, lambda: id, _placed_json)


def _placed_json(played: Played) -> Json:
    return RoundWithBalanceSerializer.of(played.round, played.bets, balance=played.seat.wallet.balance)


@extend_schema(parameters=[KEY], request=TakeBackSerializer, responses=RoundWithBalanceSerializer)
@api_view(["POST"])
def take_back(request: Request, id: int) -> Response:
    """Take the caller's bets off a round that is still open."""
    arrived = arrival_of(request)

    def work() -> tuple[int, Json]:
        body = read_body(request, TakeBackSerializer)
        round, bets, wallet = shared.take_back(caller(request), id, body.get("spots", ()), arrived=arrived)
        return 200, RoundWithBalanceSerializer.of(round, bets, balance=wallet.balance)

    return turns.take(caller(request), id, lambda: answer_once(request, work), arrived)


@extend_schema(request=SqueezeSerializer, responses=SqueezedSerializer)
@api_view(["POST"])
def squeeze(request: Request, id: int) -> Response:
    """As the largest bettor on a side, peel its next card."""
    body = read_body(request, SqueezeSerializer)
    player = caller(request)
    return Response({"card": turns.take(player, id, lambda: reveal.squeeze(player, id, **body))})
