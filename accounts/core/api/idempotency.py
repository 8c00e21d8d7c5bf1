from collections.abc import Callable
from typing import Any

from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.core import idempotency
from accounts.core.api.callers import caller

HEADER = "Idempotency-Key"
KEY = OpenApiParameter(
    HEADER,
    {"type": "string", "minLength": 1, "maxLength": idempotency.MAX_KEY_LENGTH},
    OpenApiParameter.HEADER,
    required=True,
    description="A repeat with the same key gets the first answer. The same key with another body is refused.",
)
OPTIONAL_KEY = OpenApiParameter(HEADER, KEY.type, OpenApiParameter.HEADER, description=KEY.description)


def answer_once(request: Request, work: Callable[[], tuple[int, Any]], *, required: bool = True) -> Response:
    """`work` validates, acts and gives the status and body, all of which a repeat skips."""
    key = request.headers.get(HEADER)
    if key is None and not required:
        status, body = work()
    else:
        status, body = idempotency.once(caller(request), key, request.path, request.data, work)
    return Response(body, status)
