"""Who may call the partners' routes, and how often."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.utils.translation import gettext as _
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import decorators
from rest_framework.exceptions import AuthenticationFailed, NotAuthenticated
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from accounts.core.rates import buckets
from accounts.core.refusals import Code, Refusal
from accounts.identity.authentication import PARTNER_PREFIX, TokenAuthentication
from casino.partners import tokens
from casino.partners.models import Partner


class PartnerAuthentication(TokenAuthentication):
    """A partner is no user, so it is `request.auth`. A user's token is known too, so as to be refused clearly."""

    def authenticate_credentials(self, token: bytes) -> Any:
        text = token.decode("latin-1")
        if not text.startswith(PARTNER_PREFIX):
            return super().authenticate_credentials(token)
        found = tokens.find(text)
        if found is None:
            raise AuthenticationFailed(_("That token is not valid. It may have been revoked."))
        tokens.note_use(found)
        return AnonymousUser(), found.partner


class PartnerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = PartnerAuthentication
    name = "partnerToken"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        description = f"`Token {PARTNER_PREFIX}…`"
        return {"type": "apiKey", "in": "header", "name": "Authorization", "description": description}


class IsPartner(BasePermission):
    def has_permission(self, request: Request, view: object) -> bool:
        return bool(partner_of(request))


class PartnerThrottle(BaseThrottle):
    """All of a partner's tokens share one rate."""

    def allow_request(self, request: Request, view: object) -> bool:
        if settings.CASINO_PARTNER_RATE is None:
            return True
        self.bucket = buckets.Bucket(f"partner {partner_of(request).pk}", *settings.CASINO_PARTNER_RATE)
        return buckets.admit(buckets.NOBODY, self.bucket)

    def wait(self) -> int:
        return self.bucket.wait


def partner_of(request: Request) -> Partner:
    if isinstance(request.auth, Partner):
        return request.auth
    if request.user.is_authenticated:
        raise Refusal(Code.FORBIDDEN, "That needs a partner's token.")
    raise NotAuthenticated


def partner_view(methods: list[str]) -> Callable[[Callable[..., Any]], Any]:
    """Use it in place of `api_view`."""

    def decorate(view: Callable[..., Any]) -> Any:
        view = decorators.authentication_classes([PartnerAuthentication])(view)
        view = decorators.permission_classes([IsPartner])(view)
        view = decorators.throttle_classes([PartnerThrottle])(view)
        return decorators.api_view(methods)(view)

    return decorate
