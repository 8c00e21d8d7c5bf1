from typing import Any

from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.core import rights
from accounts.core.api.callers import caller
from accounts.core.api.paging import PAGE_PARAMETERS, NewestFirst, paged
from accounts.core.refusals import Code, Refusal
from casino.risk.cases import secrecy
from casino.risk.models import Alert, Kind

_FILTERS = {"kind": Kind.values, "status": Alert.Status.values}


class AlertSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    kind = serializers.ChoiceField(Kind.values)
    players = serializers.SerializerMethodField(help_text="Their usernames.")
    dealer = serializers.CharField(allow_null=True)
    status = serializers.ChoiceField(Alert.Status.values)
    summary = serializers.CharField()
    urgent = serializers.BooleanField(source="is_urgent")
    raised_at = serializers.DateTimeField()
    evidence_at = serializers.DateTimeField(help_text="When evidence was last added.")
    owner = serializers.CharField(allow_null=True)
    decision = serializers.CharField(allow_blank=True, help_text="Empty while the case is open.")
    reason = serializers.CharField(allow_blank=True)
    decided_by = serializers.CharField(allow_null=True)
    decided_at = serializers.DateTimeField(allow_null=True)

    def get_players(self, alert: Alert) -> list[str]:
        return sorted(player.username for player in alert.players.all())


@extend_schema(
    operation_id="alerts_list",
    parameters=[*PAGE_PARAMETERS, *(OpenApiParameter(name, enum=each) for name, each in _FILTERS.items())],
    responses=paged(AlertSerializer),
)
@api_view(["GET"])
def alerts(request: Request) -> Response:
    """The alerts that the caller may know of, newest first. A manager gets only those about play."""
    rights.require(caller(request), secrecy.READ)
    found = secrecy.alerts(caller(request)).select_related("dealer", "owner", "decided_by")
    for name, choices in _FILTERS.items():
        if wanted := request.query_params.get(name):
            if wanted not in choices:
                raise Refusal(
                    Code.INVALID, "Choose one of: {choices}.", field=name, choices=", ".join(choices)
                )
            found = found.filter(**{name: wanted})
    pages = NewestFirst()
    page = pages.paginate_queryset(found.prefetch_related("players"), request)
    return pages.get_paginated_response(AlertSerializer(page, many=True).data)


urlpatterns = [path("alerts/", alerts)]
