"""API tokens. Only a hash is stored, so a token is seen once, when it is made."""

from django.db.models import QuerySet
from django.utils.crypto import salted_hmac
from knox import crypto
from knox.settings import CONSTANTS

from accounts import audit
from accounts.core.actions import action
from accounts.core.keys import idempotency
from accounts.core.rates import allowances
from accounts.core.refusals import Code, Refusal
from accounts.core.typed.text import require_line
from accounts.models import ApiToken, User

MAX_TOKENS = 10
MAX_NAME_LENGTH = 40


def of(user: User) -> QuerySet[ApiToken]:
    return user.api_tokens.order_by("-pk")


@action
def make(user: User, name: str) -> str:
    return _make(user, name, crypto.create_token_string())


@action
def make_once(user: User, name: str, key: str) -> str:
    """A form that is sent twice gets the same token twice, although no secret is stored.

    The secret is worked out from the form's random key, which is not stored either.
    """
    secret = salted_hmac("accounts.tokens", f"{user.pk}:{key}", algorithm="sha256").hexdigest()
    digest = crypto.hash_token(secret)
    try:
        idempotency.once(user, digest, "token", name, lambda: bool(_make(user, name, secret)))
    except Refusal as refusal:
        if refusal.code == Code.KEY_REUSED:
            raise Refusal(
                refusal.code, "That form has made a token already. Press again for another."
            ) from None
        raise
    if not of(user).filter(digest=digest).exists():
        raise Refusal(Code.WRONG_STATE, "That token has been revoked. Press again for a new one.")
    return secret


@action
def make_from_command_line(user: User) -> str:
    return _issue(None, user, "Command line", crypto.create_token_string(), "From the command line")


@action
def revoke(user: User, token_id: int) -> str:
    """Returns the name that the token had."""
    token = of(user).select_for_update().filter(pk=token_id).first()
    if token is None:
        raise Refusal(Code.NOT_FOUND, "You have no such token.")
    audit.record(user, "token_revoked", user, before={"token": token.pk, "name": token.name})
    token.delete()
    return token.name


@action
def revoke_all(actor: User | None, user: User, reason: str) -> None:
    count, _ = user.api_tokens.all().delete()
    if count:
        audit.record(actor, "token_revoked", user, reason, before={"tokens": count})


def revoke_on_new_password(instance: User, created: bool, **_: object) -> None:
    """Whoever knew the old password may have made a token. This runs on every save, so no form can skip it."""
    # Django holds the new password there until the save ends, and leaves it empty for a mere rehash.
    if not created and getattr(instance, "_password", None) is not None:
        revoke_all(None, instance, "The password changed")  # Stored, so not translated.


def _make(user: User, name: str, secret: str) -> str:
    name = require_line(name, "name", MAX_NAME_LENGTH, "Give a name, in at most {most} characters.")
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    names = list(of(user).values_list("name", flat=True))
    if name in names:
        raise Refusal(Code.INVALID, "You already have a token of that name.", field="name")
    if len(names) >= MAX_TOKENS:
        raise Refusal(Code.WRONG_STATE, "You may have {most} tokens. Revoke one first.", most=MAX_TOKENS)
    _issue(user, user, name, secret)
    allowances.spend(user.pk, allowances.NEW_TOKENS)
    return secret


def _issue(actor: User | None, user: User, name: str, secret: str, reason: str = "") -> str:
    if user.partner_id is not None:
        raise Refusal(
            Code.FORBIDDEN, "{player} signs in through a partner, and can have no token.", player=user
        )
    start = secret[: CONSTANTS.TOKEN_KEY_LENGTH]
    token = ApiToken(user=user, name=name, digest=crypto.hash_token(secret), token_key=start)
    token.save()
    audit.record(actor, "token_made", user, reason, after={"token": token.pk, "name": name})
    return secret
