"""Partners' tokens. Only a hash is stored, and several can be valid at once, so that one is replaced with no gap."""

from datetime import timedelta

from django.utils import timezone
from django.utils.crypto import salted_hmac
from knox import crypto

from accounts import audit
from accounts.core.actions import action
from accounts.core.keys import idempotency
from accounts.core.refusals import Code, Refusal
from accounts.identity.authentication import PARTNER_PREFIX
from accounts.models import User
from casino.partners import setup
from casino.partners.models import Partner, PartnerToken

USE_NOTED_EVERY = timedelta(minutes=1)


@action
def issue(administrator: User | None, partner_id: int, reason: str = "") -> str:
    return _issue(administrator, partner_id, PARTNER_PREFIX + crypto.create_token_string(), reason)


@action
def issue_once(administrator: User, partner_id: int, key: str) -> str:
    """A form that is sent twice gets the same token twice. It is worked out from the key, which is not stored."""
    asked = f"{administrator.pk}:{partner_id}:{key}"
    text = PARTNER_PREFIX + salted_hmac("casino.partners.tokens", asked, algorithm="sha256").hexdigest()
    digest = crypto.hash_token(text)
    idempotency.once(
        administrator, digest, "partner token", None, lambda: bool(_issue(administrator, partner_id, text))
    )
    if find(text) is None:
        raise Refusal(Code.WRONG_STATE, "That token has been revoked. Press again for a new one.")
    return text


@action
def revoke(administrator: User | None, partner_id: int, token_id: int, reason: str) -> None:
    setup.authorise(administrator, setup.CHANGE)
    partner, reason = setup.lock(partner_id), audit.require_reason(reason)
    token = partner.tokens.filter(pk=token_id).first()
    if token is None:
        raise Refusal(Code.WRONG_STATE, "That token has been revoked already.")
    audit.record(administrator, "partner_token_revoked", partner, reason, before=_facts(token))
    token.delete()


def find(text: str) -> PartnerToken | None:
    return PartnerToken.objects.select_related("partner").filter(digest=crypto.hash_token(text)).first()


def note_use(token: PartnerToken) -> None:
    """So that an administrator can see that an old token is out of use before revoking it."""
    now = timezone.now()
    if token.last_used_at is None or token.last_used_at < now - USE_NOTED_EVERY:
        PartnerToken.objects.filter(pk=token.pk, last_used_at=token.last_used_at).update(last_used_at=now)


def _issue(administrator: User | None, partner_id: int, text: str, reason: str = "") -> str:
    setup.authorise(administrator, setup.CHANGE)
    partner = Partner.objects.get(pk=partner_id)
    token = partner.tokens.create(digest=crypto.hash_token(text), hint=text[-4:])
    audit.record(administrator, "partner_token_made", partner, reason, after=_facts(token))
    return text


def _facts(token: PartnerToken) -> dict[str, object]:
    return {"token": token.pk, "ending": token.hint}
