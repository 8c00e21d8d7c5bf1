"""How a bet is named beside its ledger entries."""

from collections.abc import Collection

from accounts.ledger.game import BetDescription
from baccarat.models import Bet


def describe(bet_ids: Collection[int]) -> dict[int, BetDescription]:
    return {bet.pk: BetDescription(str(bet), bet.taken_back) for bet in Bet.objects.filter(pk__in=bet_ids)}
