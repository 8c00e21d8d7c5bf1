"""Three gaming days across a month's end, of which the last is still open."""

from datetime import UTC, date, datetime
from decimal import Decimal

from accounts.models import House, Wallet
from casino.books import closing
from casino.revenue import tax
from tests.support import floor
from tests.support.cast import play_to
from tests.support.corrections import BANKER_WINS, PLAYER_WINS, TIE, correct, settled, void

FIRST, SECOND, TODAY = date(2031, 1, 31), date(2031, 2, 1), date(2031, 2, 2)


def at(day, hour):
    return datetime(day.year, day.month, day.day, hour, tzinfo=UTC)


def play_three_days(cast, clock):
    clock.set(at(FIRST, 10))
    House.objects.update(approval_threshold=10**9)
    tax.set_rate(cast.finance, FIRST, Decimal("12.5"), "The licence")
    tax.set_rate(cast.finance, SECOND, Decimal(20), "The budget")
    tester = cast.new_player("tester")
    Wallet.objects.filter(pk=tester.pk).update(is_test=True)
    floor.bet(cast.player, cast.studio, banker="100", player="30")
    floor.bet(tester, cast.studio, banker="50")
    misread = settled(cast, PLAYER_WINS)
    floor.bet(cast.rival, cast.studio, banker="40", tie="10")
    misdealt = settled(cast, PLAYER_WINS)
    clock.set(at(FIRST, 15))
    floor.bet(cast.player, cast.studio, banker="25")
    void(cast, settled(cast, BANKER_WINS))
    floor.bet(cast.player, cast.studio, banker="20")
    correct(cast, settled(cast, PLAYER_WINS), TIE)
    play_to("player", cast.rival, cast.signature, banker="10.12")

    clock.set(at(SECOND, 15))
    closing.close_due()
    correct(cast, misread, TIE)
    clock.set(at(SECOND, 23))
    correct(cast, misread, BANKER_WINS)

    clock.set(at(TODAY, 10))
    closing.close_due()
    void(cast, misdealt)
    play_to("banker", cast.player, cast.signature, player="10.02")
