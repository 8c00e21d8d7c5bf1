"""The API's lists: `results`, and a `next` address that holds a cursor."""

from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema_serializer
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.pagination import Cursor, CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.core import paging
from accounts.core.refusals import Refusal

PAGE_PARAMETERS = [
    OpenApiParameter("cursor", description="As given in `next`."),
    OpenApiParameter("page_size", int, description="50 by default, and at most 200."),
]


class NewestFirst(CursorPagination):
    """DRF reads and writes the cursor and the page size, and `paging.read` fetches the rows."""

    ordering: str = "-pk"
    page_size: int = 50
    max_page_size = 200
    page_size_query_param = "page_size"

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        cursor = self.decode_cursor(request)
        try:
            past = paging.position({"cursor": cursor and cursor.position}, "cursor")
        except Refusal:
            raise NotFound(self.invalid_cursor_message) from None
        self.base_url = request.build_absolute_uri()
        size = self.get_page_size(request) or self.page_size
        rows, self.last_key = paging.read(queryset, self.ordering, size, past)
        return rows

    def get_next_link(self) -> str | None:
        if self.last_key is None:
            return None
        return self.encode_cursor(Cursor(offset=0, reverse=False, position=self.last_key))

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"results": data, "next": self.get_next_link()})


class OldestFirst(NewestFirst):
    ordering = "pk"


def paged(item: type[serializers.Serializer[Any]]) -> Any:
    """The OpenAPI schema of a page of these items, which a function view cannot work out for itself."""
    members = {"results": item(many=True), "next": serializers.URLField(allow_null=True)}
    page = type(
        f"{item.__name__.removesuffix('Serializer')}PageSerializer", (serializers.Serializer,), members
    )
    return extend_schema_serializer(many=False)(page)
