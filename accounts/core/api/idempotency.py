from collections.abc import Callable
from typing import Any

from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.core.api.callers import caller
from accounts.core.keys import idempotency

HEADER = "Idempotency-Key"
KEY = OpenApiParameter(
    HEADER,
    {"type": "string", "minLength": 1, "maxLength": idempotency.MAX_KEY_LENGTH},
    OpenApiParameter.HEADER,
    required=True,
    description="A repeat with the same key gets the first answer. The same key with another body is refused.",
)
OPTIONAL_KEY = OpenApiParameter(HEADER, KEY.type, OpenApiParameter.HEADER, description=KEY.description)


def key_of(request: Request) -> idempotency.Key:
    return idempotency.key_for(caller(request), request.headers.get(HEADER), request.path, request.data)


def answer_once(request: Request, work: Callable[[], tuple[int, Any]], *, required: bool = True) -> Response:
    """`work` validates the request, acts, and returns the status and body. A repeat does not call it."""
    if HEADER in request.headers or required:
        status, body = idempotency.run_once(key_of(request), work)
    else:
        status, body = work()
    return Response(body, status)
