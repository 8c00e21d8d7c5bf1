from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from casino.partners.api.access import partner_of, partner_view
from casino.partners.events import feed
from casino.partners.events.schema import EventPageSerializer


class FeedQuerySerializer(serializers.Serializer[Any]):
    after = serializers.CharField(required=False, help_text="A cursor. Leave it out to read from the start.")
    limit = serializers.IntegerField(min_value=1, max_value=feed.LARGEST_PAGE, default=feed.USUAL_PAGE)


@extend_schema(
    operation_id="list_events",
    tags=["partner"],
    parameters=[FeedQuerySerializer],
    responses=EventPageSerializer,
)
@partner_view(["GET"])
def events(request: Request) -> Response:
    """What has happened to your players, oldest first. Following the cursor gives each event exactly once."""
    query = FeedQuerySerializer(data=request.query_params)
    query.is_valid(raise_exception=True)
    return Response(feed.read(partner_of(request).pk, **query.validated_data)._asdict())
