from datetime import timedelta
from decimal import Decimal

from django.db import transaction

from accounts.calendar import days
from accounts.core.refusals import Code
from casino.books import closing
from casino.revenue import keeping, reading, tax
from casino.revenue.models import PlayerMonth
from tests.support.cast import play_to
from tests.support.races import race


def test_a_day_waits_for_its_last_moment_rate_and_two_jobs_keep_it_once(
    cast, transactional_db, clock, monkeypatch
):
    monkeypatch.setattr(closing, "GATE_WAIT", "20ms")
    play_to("player", cast.player, cast.signature, banker="10")
    day, finance = days.today(), cast.finance
    with transaction.atomic():
        tax.set_rate(finance, day, Decimal(10), "Just in time")
        assert race(lambda: clock.advance(timedelta(days=1)) or closing.close_due()) == [Code.BUSY]
    assert closing.close_due() == [day]
    assert reading.by_day(day, day)[day].tax == 1_00

    keeping.discard()
    assert race(keeping.catch_up, keeping.catch_up) == [True, True]
    assert (PlayerMonth.objects.get().turnover, PlayerMonth.objects.get().tax) == (10_00, 1_00)
