from datetime import date, datetime, time, timedelta

import pytest
from django.core.exceptions import ImproperlyConfigured

from accounts.calendar import days, house
from accounts.models import House


@pytest.mark.parametrize("start", [time(6), time(0), time(1, 30), time(2, 30)])
@pytest.mark.parametrize("first", [date(2031, 3, 7), date(2031, 10, 31)])
def test_days_tile_time_even_with_a_cut_off_in_a_skipped_or_repeated_hour(settings, start, first):
    settings.TIME_ZONE, settings.CASINO_DAY_START = "America/New_York", start
    for day in (first + timedelta(days=offset) for offset in range(4)):
        instant = days.start_of(day)
        while instant < days.end_of(day):
            assert days.day_of(instant) == day
            instant += timedelta(minutes=10)
        assert days.day_of(days.end_of(day) - timedelta(microseconds=1)) == day


def test_the_day_turns_at_six_by_the_databases_clock(clock):
    clock.set(datetime.fromisoformat("2031-05-02T05:55Z"))
    assert days.enter().day == date(2031, 5, 1)
    clock.advance(timedelta(minutes=5))
    assert days.enter().day == date(2031, 5, 2)


def test_a_clock_set_back_does_not_reopen_a_day(clock):
    closed = days.today()
    House.objects.update(closed_through=closed)
    clock.advance(-3 * days.ONE_DAY)
    assert days.enter().day == closed + days.ONE_DAY


@pytest.mark.parametrize(
    ("name", "value"),
    [("CASINO_CURRENCY", "JPY"), ("TIME_ZONE", "Asia/Macau"), ("CASINO_DAY_START", time(4))],
)
def test_settings_are_fixed_once_money_has_moved(cast, settings, name, value):
    cast.new_player("first")
    setattr(settings, name, value)
    for step in (days.enter, house.adopt_settings):
        with pytest.raises(ImproperlyConfigured, match=f"is {value}, but"):
            step()
