"""Time played, and the reality check that interrupts it.

Time runs from each bet to the next, at whichever table, so two tables at once count once.
"""

from datetime import date, timedelta
from typing import NamedTuple

from accounts import audit, ledger
from accounts.calendar import days
from accounts.calendar.days import Moment
from accounts.core import rights
from accounts.core.actions import action
from accounts.core.rates import allowances
from accounts.core.refusals import Code, Refusal
from accounts.core.sql.batch import Batch
from accounts.models import PlayerDay, User, Wallet

LONGEST_PAUSE = timedelta(minutes=5)
"""A longer wait between bets counts as this much, so time played never goes down."""
CHECK_MINUTES = range(1, 240 + 1)


class Check(NamedTuple):
    """A reality check's figures. They cover the day of the last bet, which may be over by the time it shows."""

    wallet: Wallet
    moment: Moment
    day: date
    minutes_played: int
    staked: int
    net: int

    @property
    def minutes(self) -> int | None:
        return self.wallet.check_minutes

    @property
    def is_due(self) -> bool:
        return until_check(self.wallet, self.moment) == timedelta()


def today(wallet: Wallet, moment: Moment) -> timedelta:
    if wallet.last_bet_at is None:
        return timedelta()
    day_began = days.start_of(moment.day)
    if wallet.last_bet_at >= day_began:
        return wallet.played_today + _since_last_bet(wallet, moment)
    return max(wallet.last_bet_at + _since_last_bet(wallet, moment) - day_began, timedelta())


def counts_for(wallet: Wallet, moment: Moment) -> timedelta:
    """How much longer time counts as play, if no bet follows."""
    return LONGEST_PAUSE - _since_last_bet(wallet, moment) if wallet.last_bet_at else timedelta()


def until_check(wallet: Wallet, moment: Moment) -> timedelta | None:
    """The play that is left before the next reality check: zero if it is due, None if the player has none."""
    if wallet.check_minutes is None:
        return None
    return max(wallet.check_due_in - _since_last_bet(wallet, moment), timedelta())


def require_no_check_due(wallet: Wallet, moment: Moment) -> None:
    if until_check(wallet, moment) == timedelta():
        raise Refusal(Code.REALITY_CHECK, "It is time for your reality check. Acknowledge it to go on.")


def count_bet(batch: Batch, wallet: Wallet, moment: Moment) -> None:
    batch.change(
        wallet,
        played_today=today(wallet, moment),
        check_due_in=until_check(wallet, moment) or timedelta(),
        last_bet_at=moment.now,
    )


@action
def check_of(player: User) -> Check:
    rights.require_player(player)
    wallet, moment = Wallet.objects.get(pk=player.pk), days.enter()
    day = days.day_of(wallet.last_bet_at) if wallet.last_bet_at else moment.day
    played = wallet.played_today + _since_last_bet(wallet, moment)
    totals = PlayerDay.objects.filter(wallet=wallet, day=day).values_list("staked", "returned")
    staked, returned = totals.first() or (0, 0)
    return Check(wallet, moment, day, played // timedelta(minutes=1), staked, returned - staked)


@action
def choose_check(player: User, minutes: int | None) -> Wallet:
    """None turns the check off. A change never delays or cancels a check that is due."""
    rights.require_player(player)
    if minutes is not None and minutes not in CHECK_MINUTES:
        detail = "A reality check comes every {least} to {most} minutes."
        raise Refusal(Code.INVALID, detail, field="minutes", least=CHECK_MINUTES[0], most=CHECK_MINUTES[-1])
    wallet, moment = ledger.lock(player.pk), days.enter()
    if minutes == wallet.check_minutes:
        return wallet
    require_no_check_due(wallet, moment)
    is_tighter = minutes is not None and (wallet.check_minutes is None or minutes < wallet.check_minutes)
    if not is_tighter:
        allowances.spend(player.pk, allowances.LOOSENINGS)
    before, left = {"minutes": wallet.check_minutes}, until_check(wallet, moment)
    interval = timedelta(minutes=minutes or 0)
    wallet.check_minutes = minutes
    _set_next_check(wallet, moment, interval if left is None else min(left, interval))
    event = audit.event(moment, player, "reality_check_changed", wallet, "", before, {"minutes": minutes})
    if is_tighter:
        audit.record_sparingly(event, player.pk, allowances.LOGGED_TIGHTENINGS)
    else:
        event.save()
    return wallet


@action
def acknowledge_check(player: User) -> Wallet:
    """Does nothing unless a check is due, so that none can be acknowledged in advance."""
    rights.require_player(player)
    wallet, moment = ledger.lock(player.pk), days.enter()
    if wallet.check_minutes and until_check(wallet, moment) == timedelta():
        _set_next_check(wallet, moment, timedelta(minutes=wallet.check_minutes))
        audit.event(moment, player, "reality_check_acknowledged", wallet).save()
    return wallet


def _set_next_check(wallet: Wallet, moment: Moment, after: timedelta) -> None:
    wallet.check_due_in = after + _since_last_bet(wallet, moment)
    wallet.save(update_fields=["check_minutes", "check_due_in"])


def _since_last_bet(wallet: Wallet, moment: Moment) -> timedelta:
    if wallet.last_bet_at is None:
        return timedelta()
    return min(max(moment.now - wallet.last_bet_at, timedelta()), LONGEST_PAUSE)
