from drf_spectacular.utils import extend_schema
from rest_framework import serializers as fields
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.approvals import ReasonSerializer, read_reason
from accounts.core import rights
from accounts.core.api.callers import caller
from accounts.core.api.idempotency import KEY, answer_once
from baccarat.api.dealer import CardsSerializer, read_cards
from baccarat.play import correcting
from baccarat.serializers.answers import Json
from baccarat.serializers.rounds import RoundSerializer


class CorrectionSerializer(CardsSerializer, ReasonSerializer):
    pass


class RoundAwaitingCorrectionSerializer(RoundSerializer):
    approval = fields.IntegerField(help_text="A second person must approve this.")


@extend_schema(
    parameters=[KEY], request=CorrectionSerializer, responses={202: RoundAwaitingCorrectionSerializer}
)
@api_view(["POST"])
def correct(request: Request, id: int) -> Response:
    """Ask to give a dealer's settled round these cards. It keeps its own until a second person approves."""

    def work() -> tuple[int, Json]:
        rights.require(caller(request), correcting.PERMISSION)
        round, approval = correcting.ask(caller(request), id, read_cards(request), read_reason(request))
        return 202, RoundAwaitingCorrectionSerializer.of(round, approval=approval.pk)

    return answer_once(request, work)
