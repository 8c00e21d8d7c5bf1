"""Limits on the number of bets, as opposed to their size. Each bet is kept for ever, however small it is."""

from collections.abc import Sized

from accounts.core.rates import allowances
from accounts.core.refusals import Code, Refusal
from baccarat.betting.slips import Slip

MAX_BETS_ON_A_ROUND = 200


def require_room(slip: Slip, held: Sized) -> None:
    """`held` is the player's standing bets on the round. Every top-up is one more, and its answer lists them all."""
    if len(held) + len(slip.stakes) > MAX_BETS_ON_A_ROUND:
        detail = "You may have {most} bets on a round, counting each top-up. Take some back to place more."
        raise Refusal(Code.TOO_MANY, detail, most=MAX_BETS_ON_A_ROUND)


def count_taken_back(player_id: int, bets: Sized) -> None:
    allowances.spend(player_id, allowances.BETS_TAKEN_BACK, len(bets))
