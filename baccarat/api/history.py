from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.statement import DAY_PARAMETERS
from accounts.core.api.callers import caller
from accounts.core.api.paging import PAGE_PARAMETERS, NewestFirst, paged
from baccarat.records import history
from baccarat.serializers.rounds import RoundSerializer

FILTERS = [
    OpenApiParameter("table", description="A table's slug."),
    OpenApiParameter("outcome", enum=history.Outcome.values, description="Of the caller's bets together."),
    *DAY_PARAMETERS,
]


class NewestRoundFirst(NewestFirst):
    ordering = "-round_id"


@extend_schema(
    operation_id="rounds_list",
    parameters=[*FILTERS, *PAGE_PARAMETERS],
    responses=paged(RoundSerializer),
)
@api_view(["GET"])
def round_list(request: Request) -> Response:
    """The rounds that the caller has bet on, newest first."""
    player, pages = caller(request), NewestRoundFirst()
    matching = history.matching(player, **history.Filters(request.query_params).read())
    rounds = history.load(player, pages.paginate_queryset(matching, request) or [])
    return pages.get_paginated_response([RoundSerializer.of(own.round, own.bets) for own in rounds])
