"""How a bet is named beside its ledger entries."""

from collections.abc import Collection

from django.utils.translation import gettext as _

from accounts.core import wording
from accounts.ledger.game import BetDescription
from baccarat.models import Bet


def describe(bet_ids: Collection[int]) -> dict[int, BetDescription]:
    return {bet.pk: BetDescription(_name(bet), bet.taken_back) for bet in Bet.objects.filter(pk__in=bet_ids)}


def _name(bet: Bet) -> str:
    return _("Round {round}, {spot}").format(round=bet.round_id, spot=wording.say(bet.spot_name))
