from datetime import date, timedelta

from accounts.calendar import days
from casino.books import closing, reconcile
from casino.seals.models import Seal
from tests.support.cast import play_to

FIRST, SECOND, THIRD, FOURTH = (date(2031, 5, day) for day in (1, 2, 3, 4))


def begin(cast, clock):
    """A bet of 10.00 that Banker won, at noon of the first day."""
    clock.set(days.start_of(FIRST) + timedelta(hours=6))
    return play_to("banker", cast.player, cast.signature, banker="10.00").round


def next_day(clock):
    clock.advance(days.ONE_DAY)
    return closing.close_due()


def chain():
    return [seal.signed for seal in Seal.objects.order_by("day")]


def found(since=date.min):
    return list(map(str, reconcile(since)))
