"""Signing in to the API with a token."""

from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from knox import auth, crypto
from rest_framework.exceptions import AuthenticationFailed

from accounts.core.refusals import Code, Refusal
from accounts.core.sql.lookups import lookup
from accounts.identity import two_factor
from accounts.models import User

PARTNER_PREFIX = "partner_"
"""No user's token starts like this."""

_owner_of = lookup(User, "is_active AND id = (SELECT user_id FROM accounts_apitoken WHERE digest = wanted)")


class TokenAuthentication(auth.TokenAuthentication):
    """Knox's hashed tokens, checked in one query: ours never expire, so there are none to sweep up."""

    def authenticate_credentials(self, token: bytes) -> tuple[User, None]:
        digest = crypto.hash_token(token.decode("latin-1"))
        user = _owner_of(digest)
        if user and user.partner_id is None and (not two_factor.is_required(user) or two_factor.app_of(user)):
            return user, None
        if token.startswith(PARTNER_PREFIX.encode()):
            raise Refusal(Code.FORBIDDEN, "A partner's token works only under /api/v1/partner/.")
        raise AuthenticationFailed(
            _("That token is not valid. A staff token also needs two-factor login set up.")
        )


class TokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = TokenAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "apiKey", "in": "header", "name": "Authorization", "description": "`Token …`"}
