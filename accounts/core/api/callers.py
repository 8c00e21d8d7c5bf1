"""What a route reads from its request: who sent it, and its body."""

from typing import Any

from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request
from rest_framework.serializers import Serializer

from accounts.models import User


def caller(request: Request) -> User:
    if not isinstance(request.user, User):
        raise AuthenticationFailed
    return request.user


def read_body(request: Request, serializer: type[Serializer[Any]]) -> Any:
    body = serializer(data=request.data)
    body.is_valid(raise_exception=True)
    return body.validated_data
