"""Where loss, wager, deposit and time limits are enforced, along with breaks, blocks and reality checks.

Every bet and deposit passes through here while its wallet is locked.
"""

from collections.abc import Mapping

from accounts.calendar.days import Moment
from accounts.core.refusals import Code, Refusal
from accounts.models import Wallet
from accounts.protection import breaks, playtime, usage
from accounts.protection.limits import Quantity

Measured = list[usage.LimitUsage] | None
"""The wallet's usage, if the caller has measured it since locking the wallet."""


def require_free_to_bet(wallet: Wallet, moment: Moment) -> None:
    breaks.require_none(wallet, moment)
    if wallet.blocked_reason:
        raise Refusal(Code.PLAYER_BLOCKED, "Betting is blocked on this account. Please contact the casino.")


def require_room_for_stake(wallet: Wallet, moment: Moment, stake: int, measured: Measured = None) -> None:
    """Enforce the wager, loss and time limits. The whole stake counts towards the loss limit until it settles."""
    require_within_limits(wallet, moment, {"wager": stake, "loss": stake, "minutes": 1}, measured)
    playtime.require_no_check_due(wallet, moment)


def admit_deposit(wallet: Wallet, moment: Moment, amount: int) -> None:
    breaks.require_none(wallet, moment)
    require_within_limits(wallet, moment, {"deposit": amount})


def require_within_limits(
    wallet: Wallet, moment: Moment, adding: Mapping[str, int], measured: Measured = None
) -> None:
    """Refuse what would pass a limit. `adding` gives the amount by measure, such as {"loss": 500}."""
    if not wallet.has_limits:
        return
    exceeded = [
        each
        for each in measured or usage.measure(wallet, moment)
        if each.left is not None and adding.get(each.limit.scope.measure, 0) > each.left
    ]
    if not exceeded:
        return
    # Name the limit that resets last, and of those the tightest, so that the player is not told to return too soon.
    worst = max(exceeded, key=lambda each: (each.resets_at, -(each.left or 0)))
    if worst.left:
        message = "That would pass the {limit} of {allowed}: {left} is left. It resets at {resets_at}."
    else:
        message = "The {limit} of {allowed} has been reached. It resets at {resets_at}."
    raise Refusal(
        Code.LIMIT_REACHED,
        message,
        facts={"limit": worst.limit.name, "resets_at": worst.resets_at},
        limit=worst.limit,
        allowed=Quantity(worst.limit.scope, worst.limit.in_force),
        left=Quantity(worst.limit.scope, worst.left),
        resets_at=worst.resets_at,
    )
