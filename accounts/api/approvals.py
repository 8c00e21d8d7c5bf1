from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.audit.writing import MAX_REASON_LENGTH
from accounts.controls import approvals
from accounts.core import rights
from accounts.core.api.callers import caller, read_body
from accounts.core.api.idempotency import KEY, answer_once
from accounts.core.api.paging import PAGE_PARAMETERS, OldestFirst, paged
from accounts.models import Approval


class ReasonSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField(max_length=MAX_REASON_LENGTH)


def read_reason(request: Request) -> str:
    return str(read_body(request, ReasonSerializer)["reason"])


class ApprovalSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    kind = serializers.CharField()
    summary = serializers.CharField()
    reason = serializers.CharField()
    status = serializers.ChoiceField(Approval.Status.values)
    requested_by = serializers.CharField()
    decided_by = serializers.CharField(allow_null=True)
    decision_note = serializers.CharField(
        allow_blank=True, help_text="The reason given by whoever declined it."
    )


@extend_schema(operation_id="approvals_list", parameters=PAGE_PARAMETERS, responses=paged(ApprovalSerializer))
@api_view(["GET"])
def waiting(request: Request) -> Response:
    """The requests that wait for a second person."""
    rights.require(caller(request), "accounts.view_approval")
    pages = OldestFirst()
    pending = Approval.objects.filter(status=Approval.Status.PENDING).select_related("requested_by")
    page = pages.paginate_queryset(pending, request)
    return pages.get_paginated_response(ApprovalSerializer(page, many=True).data)


@extend_schema(parameters=[KEY], request=None, responses=ApprovalSerializer)
@api_view(["POST"])
def approve(request: Request, id: int) -> Response:
    """Agree to someone else's request, and so carry it out."""
    return answer_once(request, lambda: _answer(approvals.approve(caller(request), id)))


@extend_schema(parameters=[KEY], request=ReasonSerializer, responses=ApprovalSerializer)
@api_view(["POST"])
def decline(request: Request, id: int) -> Response:
    """Turn a request down, with a reason."""
    return answer_once(request, lambda: _answer(approvals.decline(caller(request), id, read_reason(request))))


def _answer(approval: Approval) -> tuple[int, dict[str, Any]]:
    return 200, dict(ApprovalSerializer(approval).data)
