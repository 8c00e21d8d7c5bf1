import re
from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema_serializer
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.pagination import Cursor, CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response

PAGE_PARAMETERS = [
    OpenApiParameter("cursor", description="As given in `next`."),
    OpenApiParameter("page_size", int, description="50 by default, and at most 200."),
]


class NewestFirst(CursorPagination):
    """Paging by cursor costs the same on any page of any history."""

    ordering = "-pk"
    page_size = 50
    max_page_size = 200
    page_size_query_param = "page_size"

    def decode_cursor(self, request: Request) -> Cursor | None:
        cursor = super().decode_cursor(request)
        if cursor and cursor.position is not None and not re.fullmatch("[0-9]{1,18}", str(cursor.position)):
            raise NotFound(self.invalid_cursor_message)
        return cursor

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"results": data, "next": self.get_next_link()})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        return {
            "type": "object",
            "required": ["results", "next"],
            "properties": {"results": schema, "next": {"type": "string", "format": "uri", "nullable": True}},
        }


class OldestFirst(NewestFirst):
    ordering = "pk"


def paged(item: type[serializers.Serializer[Any]]) -> Any:
    """For OpenAPI: a page of these, as a function view answers it."""
    members = {"results": item(many=True), "next": serializers.URLField(allow_null=True)}
    page = type(
        f"{item.__name__.removesuffix('Serializer')}PageSerializer", (serializers.Serializer,), members
    )
    return extend_schema_serializer(many=False)(page)
