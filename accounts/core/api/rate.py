"""The API's rate limit, which all of a user's tokens share."""

from django.conf import settings
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from accounts.core.rates import buckets


class UserThrottle(BaseThrottle):
    """DRF's own throttles read and then write a cache, so requests that arrive together can all get through."""

    def allow_request(self, request: Request, view: object) -> bool:
        if settings.CASINO_API_RATE is None or request.user.pk is None:
            return True
        return buckets.admit(request.user.pk, _bucket())

    def wait(self) -> int:
        return _bucket().wait


def _bucket() -> buckets.Bucket:
    assert settings.CASINO_API_RATE
    return buckets.Bucket("api", *settings.CASINO_API_RATE)
