"""The house's tiers of players. Tables and maximums refer to them, so one can be renamed but not deleted."""

from django.db import IntegrityError, transaction

from accounts import audit
from accounts.calendar import days
from accounts.core import rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.core.typed.text import require_line
from accounts.models import Tier, User

EDITABLE = ("name", "rank")
MAX_NAME_LENGTH = 40


def summary(tier: Tier) -> dict[str, object]:
    return {name: getattr(tier, name) for name in EDITABLE}


def lock(tier_id: int | None) -> Tier | None:
    """Passes the day gate alone, because a trigger copies each change to the house's row, which every bet reads."""
    days.enter_alone()
    return Tier.objects.filter(pk=tier_id).first() if tier_id else None


@action
def save(manager: User, tier: Tier) -> Tier:
    rights.require(manager, "accounts.change_tier" if tier.pk else "accounts.add_tier")
    tier.name = require_line(tier.name, "name", MAX_NAME_LENGTH, "Give a name, in at most {most} characters.")
    stored = lock(tier.pk)
    if Tier.objects.exclude(pk=tier.pk).filter(name__iexact=tier.name).exists():
        raise Refusal(Code.INVALID, "That name is taken.", field="name")
    try:
        with transaction.atomic():
            tier.save(update_fields=EDITABLE if stored else None)
    except IntegrityError:
        raise Refusal(Code.INVALID, "Another tier has that name or rank.") from None
    if not stored:
        audit.record(manager, "tier_created", tier, after=summary(tier))
    elif summary(stored) != summary(tier):
        audit.record(manager, "tier_changed", tier, before=summary(stored), after=summary(tier))
    return tier
