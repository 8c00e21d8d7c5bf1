from typing import Any

from django.http import FileResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view, renderer_classes
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.core.api.callers import caller, read_body
from accounts.core.api.idempotency import OPTIONAL_KEY, answer_once
from accounts.core.api.json import Renderer
from accounts.core.api.paging import PAGE_PARAMETERS, NewestFirst, paged
from casino.reports import access, actions
from casino.reports.kinds import KINDS
from casino.reports.models import Report


class PeriodSerializer(serializers.Serializer[Any]):
    def get_fields(self) -> dict[str, serializers.Field[Any, Any, Any, Any]]:
        # `from` cannot be the name of an attribute.
        return super().get_fields() | {
            "from": serializers.DateField(source="first_day", help_text="The first gaming day."),
            "to": serializers.DateField(source="last_day", help_text="The last gaming day, included."),
        }


class NewReportSerializer(PeriodSerializer):
    kind = serializers.ChoiceField(list(KINDS))
    format = serializers.ChoiceField(Report.Format.values)
    table = serializers.CharField(
        required=False, allow_blank=True, allow_null=True, max_length=50, help_text="A slug."
    )
    player = serializers.CharField(
        required=False, allow_blank=True, allow_null=True, max_length=150, help_text="A username."
    )
    csv_style = serializers.ChoiceField(
        Report.CsvStyle.values,
        required=False,
        allow_blank=True,
        allow_null=True,
        help_text="`semicolon` gives a CSV semicolons, decimal commas and a byte order mark. The default is `comma`.",
    )
    group_by = serializers.CharField(
        required=False,
        allow_blank=True,
        allow_null=True,
        max_length=16,
        help_text="For `revenue`: `day` (the default), `month`, `table`, `player`, `dealer`, `shift` "
        "or `partner`.",
    )


class ReportSerializer(PeriodSerializer):
    id = serializers.IntegerField()
    kind = serializers.ChoiceField(list(KINDS))
    format = serializers.ChoiceField(Report.Format.values)
    table = serializers.CharField(source="table.slug", allow_null=True)
    player = serializers.CharField(source="player.username", allow_null=True)
    csv_style = serializers.ChoiceField(Report.CsvStyle.values)
    group_by = serializers.CharField(allow_blank=True, help_text="Empty if its kind has no groupings.")
    status = serializers.ChoiceField(Report.Status.values)
    progress = serializers.IntegerField(help_text="In percent.")
    error = serializers.CharField(allow_blank=True, help_text="Why it failed.")
    rows = serializers.IntegerField(allow_null=True)
    provisional = serializers.BooleanField(
        allow_null=True, help_text="Whether any of its days was not closed."
    )
    requested_at = serializers.DateTimeField()
    made_at = serializers.DateTimeField(allow_null=True)


class _AnyAccept(Renderer):
    """A client may well ask for text/csv, and the download is whatever the report is."""

    media_type = "*/*"


@extend_schema(
    methods=["GET"],
    operation_id="reports_list",
    parameters=PAGE_PARAMETERS,
    responses=paged(ReportSerializer),
)
@extend_schema(
    methods=["POST"],
    request=NewReportSerializer,
    responses={202: ReportSerializer},
    parameters=[OPTIONAL_KEY],
)
@api_view(["GET", "POST"])
def reports(request: Request) -> Response:
    """List reports, newest first, or ask for one."""
    user = caller(request)
    if request.method != "POST":
        pages = NewestFirst()
        page = pages.paginate_queryset(actions.readable(user), request)
        return pages.get_paginated_response(ReportSerializer(page, many=True).data)

    def work() -> tuple[int, Any]:
        access.require(user, access.MAKE)  # Before the body is validated.
        asked = read_body(request, NewReportSerializer)
        return 202, dict(ReportSerializer(actions.request(user, **asked)).data)

    return answer_once(request, work, required=False)


@extend_schema(responses=ReportSerializer)
@api_view(["GET"])
def report(request: Request, id: int) -> Response:
    """A report and how far it has come."""
    return Response(ReportSerializer(actions.find(caller(request), id)).data)


# A client generator may not know the wildcard, and takes the first type to mean any file.
@extend_schema(responses={(200, "application/octet-stream", "*/*"): OpenApiTypes.BINARY})
@api_view(["GET"])
@renderer_classes([Renderer, _AnyAccept])
def download(request: Request, id: int) -> FileResponse:
    """The file of a report that is done."""
    return actions.download(caller(request), id)


@extend_schema(request=None, responses={202: ReportSerializer})
@api_view(["POST"])
def retry(request: Request, id: int) -> Response:
    """Queue a failed report again."""
    return Response(ReportSerializer(actions.retry(caller(request), id)).data, 202)


urlpatterns = [
    path("reports/", reports),
    path("reports/<int:id>/", report),
    path("reports/<int:id>/download/", download),
    path("reports/<int:id>/retry/", retry),
]
