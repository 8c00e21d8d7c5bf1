"""Tiers, and the maximums that staff give to them and to players."""

from accounts.core import money
from accounts.models import PlayerRecord, Tier
from baccarat.betting import maximums


def tier(name, rank):
    return Tier.objects.create(name=name, rank=rank)


def put_in(tier, player):
    PlayerRecord.objects.update_or_create(user=player, defaults={"tier": tier})


def set_maximums(cast, holder, **amounts):
    change = maximums.set_for_tier if isinstance(holder, Tier) else maximums.set_for_player
    change(cast.manager, holder.pk, {kind: money.from_text(text) for kind, text in amounts.items()}, "Agreed")
