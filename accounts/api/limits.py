from collections.abc import Iterable
from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.core import money, rights
from accounts.core.api.callers import caller
from accounts.core.api.schema import AmountField
from accounts.models.protection import SCOPES, Scope
from accounts.protection import limits
from accounts.protection.usage import LimitUsage

NAME = OpenApiParameter("name", location=OpenApiParameter.PATH, enum=list(SCOPES))


class LimitValuesSerializer(serializers.Serializer[Any]):
    """Amounts, and whole minutes for `daily_minutes`. Null is no limit."""

    def get_fields(self) -> dict[str, Any]:
        return {
            name: (AmountField if scope.is_money else serializers.IntegerField)(
                required=False, allow_null=True
            )
            for name, scope in SCOPES.items()
        }


@extend_schema_field({"oneOf": [{"type": "string"}, {"type": "integer"}]})
class _Quantity(serializers.ReadOnlyField):
    """An amount or a number of minutes, already in its JSON form."""


class LooseningSerializer(serializers.Serializer[Any]):
    to = _Quantity(allow_null=True, help_text="Null removes the limit.")
    confirm_from = serializers.DateTimeField()
    lapses_at = serializers.DateTimeField()


class UsageSerializer(serializers.Serializer[Any]):
    own = _Quantity(allow_null=True, help_text="Set by the player.")
    imposed = _Quantity(allow_null=True, help_text="Set by staff.")
    used = _Quantity(help_text="A loss is negative while the player is ahead.")
    left = _Quantity()
    resets_at = serializers.DateTimeField()


class LimitsSerializer(serializers.Serializer[Any]):
    in_force = LimitValuesSerializer(
        help_text="The stricter of own and imposed. A limit not set is left out."
    )
    pending = serializers.DictField(child=LooseningSerializer(), help_text="Loosenings, by limit.")
    usage = serializers.DictField(child=UsageSerializer(), help_text="For each limit in force.")


@extend_schema(methods=["GET"], responses=LimitsSerializer)
@extend_schema(methods=["PUT"], request=LimitValuesSerializer, responses=LimitsSerializer)
@api_view(["GET", "PUT"])
def own_limits(request: Request) -> Response:
    """The caller's limits. A tighter one applies at once, a looser one waits, and one not named stays."""
    player = caller(request)
    rights.require_player(player)
    if request.method == "PUT":
        return answer(limits.choose(player, wanted_in(request)))
    return answer(limits.usage_of(player.pk))


@extend_schema(parameters=[NAME], request=None, responses=LimitsSerializer)
@api_view(["POST"])
def confirm(request: Request, name: str) -> Response:
    """Put a loosening into force, once it has waited 24 hours."""
    return answer(limits.confirm(caller(request), name))


@extend_schema(parameters=[NAME], request=None, responses=LimitsSerializer)
@api_view(["POST"])
def cancel(request: Request, name: str) -> Response:
    """Drop a loosening, if one is waiting."""
    return answer(limits.cancel(caller(request), name))


def wanted_in(request: Request) -> dict[str, int | None]:
    return {name: _read(name, sent) for name, sent in dict(request.data).items()}


def _read(name: str, sent: object) -> int | None:
    """Read one limit. A serializer given them all would ignore a misspelt name, and so set no limit."""
    limits.scope_of(name)
    body = LimitValuesSerializer(data={name: sent})
    body.is_valid(raise_exception=True)
    value: int | None = body.validated_data[name]
    return value


def _written(scope: Scope, **values: int | None) -> dict[str, Any]:
    return {
        name: money.to_text(value) if scope.is_money and value is not None else value
        for name, value in values.items()
    }


def answer(usages: Iterable[LimitUsage]) -> Response:
    in_force, pending, usage = {}, {}, {}
    for each in usages:
        limit = each.limit
        if limit.in_force is None:
            continue
        in_force[limit.name] = limit.in_force
        usage[limit.name] = {"resets_at": each.resets_at} | _written(
            limit.scope, own=limit.own, imposed=limit.imposed, used=each.used, left=each.left
        )
        if asked := each.loosening:
            pending[limit.name] = asked._asdict() | _written(limit.scope, to=asked.to)
    shown = LimitsSerializer({"in_force": in_force, "pending": pending, "usage": usage}).data
    # A serializer would write null for each limit that is not set.
    return Response({**shown, "in_force": {name: shown["in_force"][name] for name in in_force}})
