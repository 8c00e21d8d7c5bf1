"""The checks that protect a player. Every bet and deposit passes here, under its wallet's lock."""

from accounts.calendar.days import Moment
from accounts.core.refusals import Code, Refusal
from accounts.models import Wallet
from accounts.protection import breaks, limits, playtime


def require_free_to_bet(wallet: Wallet, moment: Moment) -> None:
    breaks.require_none(wallet, moment)
    if wallet.blocked_reason:
        raise Refusal(Code.PLAYER_BLOCKED, "Betting is blocked on this account. Please contact the casino.")


def require_room_for_stake(wallet: Wallet, moment: Moment, stake: int) -> None:
    """A stake counts as lost until it settles, and a bet needs at least part of a minute to be left."""
    limits.require_room(wallet, moment, {"wager": stake, "loss": stake, "minutes": 1})
    playtime.require_no_check_due(wallet, moment)


def admit_deposit(wallet: Wallet, moment: Moment, amount: int) -> None:
    breaks.require_none(wallet, moment)
    limits.require_room(wallet, moment, {"deposit": amount})
