"""What the routes that take a slip share."""

from collections.abc import Callable
from http import HTTPStatus
from typing import Any

from rest_framework import serializers as fields
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.core import money
from accounts.core.api.callers import caller
from accounts.core.api.idempotency import key_of
from accounts.core.api.schema import AmountField
from accounts.core.refusals import Code, Refusal
from accounts.core.web import arrival_of
from baccarat.betting.slips import Slip
from baccarat.engine.spots import SPOTS
from baccarat.models import Table
from baccarat.play import bets
from baccarat.serializers.answers import Json, Serializer


class SlipSerializer(Serializer):
    bets = fields.DictField(child=AmountField(), help_text=f"The stake on each spot, of: {', '.join(SPOTS)}.")
    rules_version = fields.IntegerField(required=False, allow_null=True, help_text="Refused if stale.")
    commitment = fields.CharField(required=False, allow_null=True, help_text="Refused if stale.")


def read_slip(body: Any) -> Slip:
    """Reads what SlipSerializer describes, naming the spot at fault. It is on the path of every bet."""
    bets, version, commitment = body.get("bets"), body.get("rules_version"), body.get("commitment")
    if not isinstance(bets, dict):
        raise Refusal(Code.INVALID, 'Send bets as an object, such as {"banker": "10.00"}.', field="bets")
    if not (version is None or type(version) is int):
        raise Refusal(Code.INVALID, "rules_version is a whole number.", field="rules_version")
    if not isinstance(commitment, str | None):
        raise Refusal(Code.INVALID, "commitment is a string.", field="commitment")
    return Slip.read(bets, money.from_text, version, commitment)


def place_slip(
    request: Request, target: Callable[[], Table | int], to_json: Callable[[bets.Played], Json]
) -> Response:
    key = key_of(request)

    def answer(played: bets.Played) -> tuple[int, Json]:
        return HTTPStatus.OK.value, to_json(played)

    def read_ticket() -> bets.Ticket:
        to, slip = target(), read_slip(request.data)
        return bets.Ticket(caller(request), to, slip, key, answer, arrival_of(request))

    status, body = bets.submit(key, read_ticket).answer
    return Response(body, status)
