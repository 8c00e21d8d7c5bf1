from drf_spectacular.utils import extend_schema
from rest_framework import serializers as fields
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.approvals import ReasonSerializer, read_reason
from accounts.core.api.callers import caller
from accounts.core.api.idempotency import KEY, answer_once
from baccarat.play import voiding
from baccarat.serializers.answers import Json
from baccarat.serializers.rounds import RoundSerializer


class RoundAwaitingVoidSerializer(RoundSerializer):
    approval = fields.IntegerField(help_text="A second person must approve this.")


@extend_schema(
    parameters=[KEY],
    request=ReasonSerializer,
    responses={200: RoundSerializer, 202: RoundAwaitingVoidSerializer},
)
@api_view(["POST"])
def void(request: Request, id: int) -> Response:
    """Void a round, or ask to. Only a manager, and only while betting is open, needs no second person."""

    def work() -> tuple[int, Json]:
        round, approval = voiding.void(caller(request), id, read_reason(request))
        if approval:
            return 202, RoundAwaitingVoidSerializer.of(round, approval=approval.pk)
        return 200, RoundSerializer.of(round)

    return answer_once(request, work)
