"""A suspended partner brings no new business, but can still return its players' money and protect them."""

from accounts.core.refusals import Code, Refusal
from casino.partners.models import Partner


def require_active(partner: Partner) -> None:
    if not partner.is_active:
        raise Refusal(Code.PARTNER_SUSPENDED, "This partner is suspended. Please contact the casino.")
