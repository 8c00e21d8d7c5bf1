"""Partners' tokens. Only a hash is stored, and several can be valid at once, so that one is replaced with no gap."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone
from knox import crypto

from accounts import audit
from accounts.core import rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.identity.authentication import PARTNER_PREFIX
from accounts.identity.tokens import MAX_TOKENS
from accounts.models import User
from casino.partners.models import Partner, PartnerToken

PERMISSION = "partners.change_partner"
USE_NOTED_EVERY = timedelta(minutes=1)


@action
def issue(administrator: User | None, partner_id: int, secret: str = "", reason: str = "") -> str:
    """No administrator means the command line."""
    if administrator:
        rights.require(administrator, PERMISSION)
    partner = Partner.objects.select_for_update(no_key=True).get(pk=partner_id)
    if partner.tokens.count() >= MAX_TOKENS:
        message = "{partner} has {most} tokens. Revoke one first."
        raise Refusal(Code.WRONG_STATE, message, partner=partner, most=MAX_TOKENS)
    text = PARTNER_PREFIX + (secret or crypto.create_token_string())
    token = partner.tokens.create(digest=crypto.hash_token(text), hint=text[-4:])
    audit.record(administrator, "partner_token_made", partner, reason, after=_facts(token))
    return text


@action
def revoke(administrator: User | None, partner_id: int, token_id: int, reason: str = "") -> None:
    if administrator:
        rights.require(administrator, PERMISSION)
    token = PartnerToken.objects.select_for_update().filter(partner=partner_id, pk=token_id).first()
    if token is None:
        raise Refusal(Code.WRONG_STATE, "That token has been revoked already.")
    audit.record(administrator, "partner_token_revoked", token.partner, reason, before=_facts(token))
    token.delete()


def find(text: str) -> PartnerToken | None:
    return PartnerToken.objects.select_related("partner").filter(digest=crypto.hash_token(text)).first()


def note_use(token: PartnerToken) -> None:
    """So that an administrator can see that an old token is out of use before revoking it."""
    now = timezone.now()
    if token.last_used_at is None or token.last_used_at < now - USE_NOTED_EVERY:
        stale = Q(last_used_at=None) | Q(last_used_at=token.last_used_at)
        PartnerToken.objects.filter(stale, pk=token.pk).update(last_used_at=now)


def _facts(token: PartnerToken) -> dict[str, object]:
    return {"token": token.pk, "ending": token.hint}
