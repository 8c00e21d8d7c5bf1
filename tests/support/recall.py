"""Rounds in the states that history must show, reached through the real actions."""

from accounts.controls import approvals
from baccarat.play import dealer, voiding
from baccarat.terms import Terms
from tests.support import floor


def open_round(cast, player, slug="floor", /, **stakes):
    """A bet at a new dealer table, which has no deadline and deals the cards it is given."""
    table = cast.new_table(slug, Terms.preset("commission"), mode="dealer")
    dealer.start_shoe(cast.dealer, table.pk)
    return floor.bet(player, table, **stakes).round


def settle(cast, round, cards):
    dealer.close_betting(cast.dealer, round.pk)
    dealer.submit_cards(cast.dealer, round.pk, cards.split())


def void(cast, round, reason):
    _, approval = voiding.void(cast.manager, round.pk, reason)
    if approval:
        approvals.approve(cast.second_manager, approval.pk)
