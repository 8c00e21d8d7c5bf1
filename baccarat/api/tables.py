from drf_spectacular.utils import extend_schema
from rest_framework import serializers as fields
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.calendar import days
from accounts.calendar.days import Moment
from accounts.core.api.callers import caller, read_body
from accounts.core.api.idempotency import KEY
from accounts.core.api.paging import PAGE_PARAMETERS, OldestFirst, paged
from baccarat import shoes
from baccarat.api.slips import SlipSerializer, place_slip
from baccarat.api.table_serializers import TableSerializer
from baccarat.betting import sessions
from baccarat.models import Table
from baccarat.play import private
from baccarat.play.bets import Played
from baccarat.records import access
from baccarat.records.guests import Guest
from baccarat.serializers.answers import Json, Serializer
from baccarat.serializers.rounds import PlayedSerializer, ShoeSerializer


class ClientSeedSerializer(Serializer):
    client_seed = fields.CharField(
        required=False,
        allow_blank=True,
        allow_null=True,
        trim_whitespace=False,
        max_length=private.MAX_CLIENT_SEED_LENGTH,
        help_text="Printable characters.",
    )
    commitment = fields.CharField(required=False, allow_null=True, help_text="Refused if stale.")


@extend_schema(operation_id="tables_list", parameters=PAGE_PARAMETERS, responses=paged(TableSerializer))
@api_view(["GET"])
def table_list(request: Request) -> Response:
    """Every table that admits the caller, oldest first."""
    pages, moment, listed = OldestFirst(), days.read(), Table.objects.all()
    guest = Guest.of(caller(request), moment.house)
    listed = listed.filter(pk__in=[table.pk for table in listed if guest.may_watch(table)])
    return pages.get_paginated_response(
        _described(request, pages.paginate_queryset(listed, request) or [], moment, guest)
    )


@extend_schema(responses=TableSerializer)
@api_view(["GET"])
def table_detail(request: Request, slug: str) -> Response:
    """A table's rules, limits, roads and round in play."""
    table, moment = access.table(slug), days.read()
    guest = Guest.of(caller(request), moment.house)
    guest.require_watching(table)
    return Response(_described(request, [table], moment, guest)[0])


def _described(request: Request, tables: list[Table], moment: Moment, guest: Guest) -> list[Json]:
    user = caller(request)
    active = shoes.active_for(user.pk)
    return [TableSerializer.of(table, active.get(table.pk), moment.day, user, guest) for table in tables]


@extend_schema(request=ClientSeedSerializer, responses=ShoeSerializer)
@api_view(["POST"])
def next_shoe(request: Request, slug: str) -> Response:
    """The caller's shoe that deals next at a private table. A client seed can be set until it begins."""
    body = read_body(request, ClientSeedSerializer)
    client_seed, commitment = body.get("client_seed"), body.get("commitment")
    seat = private.take_seat(caller(request), access.table(slug), client_seed, commitment)
    return Response(ShoeSerializer.build(seat.shoe))


@extend_schema(parameters=[KEY], request=SlipSerializer, responses=PlayedSerializer)
@api_view(["POST"])
def play(request: Request, slug: str) -> Response:
    """Bet, deal and settle one round at a private table."""
    return place_slip(request, lambda: access.table(slug), _played_json)


def _played_json(played: Played) -> Json:
    round, bets, seat = played
    return PlayedSerializer.of(round, bets, balance=seat.wallet.balance, next_commitment=seat.shoe.commitment)


@extend_schema(request=None, responses={204: None})
@api_view(["POST"])
def leave(request: Request, slug: str) -> Response:
    """End the caller's session here. That ends their private shoe, and so publishes its seed."""
    sessions.leave(caller(request), access.table(slug))
    return Response(status=204)
