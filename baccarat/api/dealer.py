"""Running a dealer table."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers as fields
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.core import rights
from accounts.core.api.callers import caller, read_body
from accounts.core.api.idempotency import KEY, OPTIONAL_KEY, answer_once
from accounts.core.refusals import Code, Refusal
from baccarat.play import dealer
from baccarat.records import access
from baccarat.rounds import lifecycle
from baccarat.serializers.answers import Json, Serializer
from baccarat.serializers.rounds import RoundSerializer, ShoeSerializer


class NewShoeSerializer(Serializer):
    burn = fields.CharField(required=False, allow_null=True, help_text="The card turned up for the burn.")


class StartedShoeSerializer(ShoeSerializer):
    round = RoundSerializer(allow_null=True, help_text="Null while play is paused.")


class CardsSerializer(Serializer):
    cards = fields.ListField(child=fields.CharField(), help_text="All of the round's, in dealing order.")


def read_cards(request: Request) -> list[str]:
    # Not read by CardsSerializer, so that every bad item is refused as `wrong_cards`.
    sent = request.data.get("cards") if isinstance(request.data, dict) else None
    if not isinstance(sent, list):
        raise Refusal(Code.INVALID, 'Send cards as a list: ["4s", "Kd", "5h", "Kc"].', field="cards")
    return list(map(str, sent))


@extend_schema(parameters=[OPTIONAL_KEY], request=NewShoeSerializer, responses=StartedShoeSerializer)
@api_view(["POST"])
def start_shoe(request: Request, slug: str) -> Response:
    """End the table's shoe, start another and open its first round."""

    def work() -> tuple[int, Json]:
        table, body = access.table(slug), read_body(request, NewShoeSerializer)
        shoe = dealer.start_shoe(caller(request), table.pk, body.get("burn"))
        round = lifecycle.round_in_play(table)
        return 200, StartedShoeSerializer.build(shoe, round=round and RoundSerializer.of(round))

    return answer_once(request, work, required=False)


@extend_schema(request=None, responses=RoundSerializer)
@api_view(["POST"])
def open_betting(request: Request, slug: str) -> Response:
    """Open a round, or give the one that is open."""
    return Response(RoundSerializer.of(dealer.open_betting(caller(request), access.table(slug).pk)))


@extend_schema(parameters=[OPTIONAL_KEY], request=None, responses=RoundSerializer)
@api_view(["POST"])
def close(request: Request, id: int) -> Response:
    """No more bets."""
    return answer_once(
        request, lambda: (200, RoundSerializer.of(dealer.close_betting(caller(request), id))), required=False
    )


@extend_schema(parameters=[KEY], request=CardsSerializer, responses=RoundSerializer)
@api_view(["POST"])
def cards(request: Request, id: int) -> Response:
    """Settle a closed round on these cards."""

    def work() -> tuple[int, Json]:
        rights.require(caller(request), dealer.PERMISSION)
        return 200, RoundSerializer.of(dealer.submit_cards(caller(request), id, read_cards(request)))

    return answer_once(request, work)


@extend_schema(request=None, responses=ShoeSerializer)
@api_view(["POST"])
def cut_card(request: Request, id: int) -> Response:
    """The cut card came out in this round. If it has no card yet it is the last; if it has, one more follows."""
    return Response(ShoeSerializer.build(dealer.call_last_round(caller(request), id)))
