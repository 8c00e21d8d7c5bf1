"""What a table tells its player about their own play."""

from datetime import datetime, timedelta
from math import ceil
from typing import Any

from accounts import protection
from accounts.calendar.days import Moment
from accounts.core.refusals import Refusal
from accounts.models import Wallet
from accounts.protection import playtime
from baccarat.betting import switch_checks


def of(wallet: Wallet | None, moment: Moment) -> dict[str, Any]:
    """Makes no query. Times are in milliseconds, and the page's clocks run on from them. Staff have no wallet."""
    state = {"now": timestamp(moment.now), "noTurbo": moment.house.no_turbo}
    if wallet is None:
        return state
    until_check = playtime.until_check(wallet, moment)
    return state | {
        "played": _milliseconds(playtime.today(wallet, moment)),
        "countsFor": _milliseconds(playtime.counts_for(wallet, moment)),
        "checkIn": None if until_check is None else _milliseconds(until_check),
        "nextRoundIn": _milliseconds(switch_checks.until_next_round(wallet, moment)),
        "barred": barred(wallet, moment),
    }


def barred(wallet: Wallet, moment: Moment) -> str:
    """Why the player may not bet at all, if that is so."""
    try:
        protection.require_free_to_bet(wallet, moment)
    except Refusal as refusal:
        return refusal.detail
    return ""


def timestamp(instant: datetime) -> int:
    """In milliseconds, as JavaScript counts time."""
    return round(instant.timestamp() * 1000)


def _milliseconds(span: timedelta) -> int:
    """Rounded up, so that the page never acts before the server would agree."""
    return ceil(span / timedelta(milliseconds=1))
