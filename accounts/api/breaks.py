from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.core import rights
from accounts.core.api.callers import caller, read_body
from accounts.core.api.idempotency import OPTIONAL_KEY, answer_once
from accounts.models import Wallet
from accounts.protection import breaks


class NewBreakSerializer(serializers.Serializer[Any]):
    days = serializers.IntegerField(help_text="1 to 42 for a time-out, 183 to 36525 for a self-exclusion.")


class BreakSerializer(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(
        [kind.value for kind in breaks.DAYS], allow_null=True, help_text="Null if no break is on."
    )
    until = serializers.DateTimeField(allow_null=True)


@extend_schema(methods=["GET"], responses=BreakSerializer)
@extend_schema(
    methods=["POST"], parameters=[OPTIONAL_KEY], request=NewBreakSerializer, responses={201: BreakSerializer}
)
@api_view(["GET", "POST"])
def own_break(request: Request) -> Response:
    """The caller's time-out or self-exclusion. A new one starts at once, and nobody can shorten it."""
    player = caller(request)
    rights.require_player(player)
    if request.method == "POST":
        return answer_once(request, lambda: _take(request), required=False)
    wallet = Wallet.objects.get(pk=player.pk)
    return Response(shown_break(wallet) if breaks.current(wallet) else {"kind": None, "until": None})


def _take(request: Request) -> tuple[int, dict[str, Any]]:
    body = read_body(request, NewBreakSerializer)
    return 201, shown_break(breaks.take(caller(request), body["days"]))


def shown_break(wallet: Wallet) -> dict[str, Any]:
    return dict(BreakSerializer({"kind": wallet.break_kind, "until": wallet.break_until}).data)
