"""A dealer signs on to a table, and off again."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.core.api.callers import caller
from baccarat.records import access
from baccarat.staffing import sign_ons


class SignOnSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    dealer = serializers.CharField()
    table = serializers.CharField(source="table.slug")
    shift = serializers.CharField(help_text="The shift in which it began.")
    started_at = serializers.DateTimeField()


@extend_schema(request=None, responses=SignOnSerializer)
@api_view(["POST"])
def sign_on(request: Request, slug: str) -> Response:
    """Sign on to a dealer table, relieving whoever was there. A repeat changes nothing."""
    return Response(SignOnSerializer(sign_ons.sign_on(caller(request), access.table(slug))).data)


@extend_schema(request=None, responses={204: None})
@api_view(["POST"])
def sign_off(request: Request, slug: str) -> Response:
    """Sign off, if the caller is signed on here."""
    sign_ons.sign_off(caller(request), access.table(slug))
    return Response(status=204)
