"""A partner passes on the limits and exclusions that its players have chosen there."""

from datetime import timedelta
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api import limits as own
from accounts.api.breaks import BreakSerializer, shown_break
from accounts.calendar import days
from accounts.core.api.callers import read_body
from accounts.core.refusals import Code, Refusal
from accounts.models import User
from accounts.protection import breaks, limits
from casino.partners import players
from casino.partners.api.access import partner_of, partner_view
from casino.partners.api.players import EXTERNAL_ID


class PartnerExclusionSerializer(serializers.Serializer[Any]):
    """Give one of the two."""

    until = serializers.DateTimeField(required=False, help_text="When it ends. A repeat changes nothing.")
    days = serializers.IntegerField(
        required=False, min_value=1, max_value=breaks.LONGEST, help_text="How long it lasts from now."
    )


@extend_schema(tags=["partner"], parameters=[EXTERNAL_ID])
@extend_schema(methods=["GET"], operation_id="get_limits", responses=own.LimitsSerializer)
@extend_schema(
    methods=["PUT"],
    operation_id="put_limits",
    request=own.LimitValuesSerializer,
    responses=own.LimitsSerializer,
)
@partner_view(["GET", "PUT"])
def player_limits(request: Request, external_id: str) -> Response:
    """A player's limits. A tighter one applies at once, a looser one waits, and one not named stays."""
    player = _player(request, external_id)
    if request.method == "PUT":
        return own.answer(limits.choose(player, own.wanted_in(request), _reason(request)))
    return own.answer(limits.usage_of(player.pk))


@extend_schema(
    tags=["partner"],
    operation_id="confirm_limit",
    parameters=[EXTERNAL_ID, own.NAME],
    request=None,
    responses=own.LimitsSerializer,
)
@partner_view(["POST"])
def confirm_limit(request: Request, external_id: str, name: str) -> Response:
    """Put a loosening into force, once it has waited 24 hours. To drop one, send the limit as it was."""
    return own.answer(limits.confirm(_player(request, external_id), name, _reason(request)))


@extend_schema(
    tags=["partner"],
    operation_id="exclude_player",
    parameters=[EXTERNAL_ID],
    request=PartnerExclusionSerializer,
    responses={201: BreakSerializer},
)
@partner_view(["POST"])
def exclude(request: Request, external_id: str) -> Response:
    """Stop a player's bets and transfers in, at once. If a longer break is on, it stays, and is the answer."""
    player, body = _player(request, external_id), read_body(request, PartnerExclusionSerializer)
    if len(body) != 1:
        raise Refusal(Code.INVALID, "Give either until or days.", field="until")
    until = body.get("until") or days.now() + timedelta(days=body["days"])
    return Response(shown_break(breaks.pass_on(player.pk, until, _reason(request))), 201)


def _player(request: Request, external_id: str) -> User:
    return players.find(partner_of(request), external_id).user


def _reason(request: Request) -> str:
    return f"Passed on by {partner_of(request)}"  # not translated
