from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from accounts.models import User


def caller(request: Request) -> User:
    if not isinstance(request.user, User):
        raise AuthenticationFailed
    return request.user
