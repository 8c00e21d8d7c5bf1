"""Signing in to the API with a token."""

from typing import Any

from django.conf import settings
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from knox import auth, crypto
from rest_framework.exceptions import AuthenticationFailed

from accounts.core.api import rate
from accounts.identity import two_factor
from accounts.models import User

_OWNS_TOKEN = "is_active AND id = (SELECT user_id FROM accounts_apitoken WHERE digest = %(digest)s)"
_MAY_CALL = f"{_OWNS_TOKEN} AND {two_factor.SATISFIED_SQL}"


class TokenAuthentication(auth.TokenAuthentication):
    """Knox's hashed tokens, checked in one query: ours never expire, so there are none to sweep up."""

    def authenticate_credentials(self, token: bytes) -> tuple[User, None]:
        digest = crypto.hash_token(token.decode("latin-1"))
        if user := rate.admit(_MAY_CALL, digest=digest, local=settings.CASINO_LOCAL):
            return user, None
        raise AuthenticationFailed(
            "That token is not valid. A staff token also needs two-factor login set up."
        )


class TokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = TokenAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "apiKey", "in": "header", "name": "Authorization", "description": "`Token …`"}
