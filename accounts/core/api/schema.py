"""Pieces of the OpenAPI schema."""

from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from accounts.core import money
from accounts.core.api.problems import CONTENT_TYPE, ProblemSerializer
from accounts.core.refusals import Refusal


@extend_schema_field({"type": "string", "pattern": r"^-?[0-9]+(\.[0-9]+)?$", "example": "10.00"})
class AmountField(serializers.Field[int, object, str, Any]):
    def to_internal_value(self, data: object) -> int:
        try:
            return money.from_text(data)
        except Refusal as refusal:
            refusal.field = self.field_name or ""
            raise

    def to_representation(self, value: int) -> str:
        return money.to_text(value)


class SchemaWithProblems(AutoSchema):
    """Any route may refuse, or find the database down."""

    def _get_response_bodies(self, direction: Any = "response") -> Any:
        responses = super()._get_response_bodies(direction)
        content = {CONTENT_TYPE: {"schema": self.resolve_serializer(ProblemSerializer, direction).ref}}
        return responses | {
            "4XX": {"description": "A refusal. Nothing was changed.", "content": content},
            "503": {"description": "Try again, with the same key.", "content": content},
        }
