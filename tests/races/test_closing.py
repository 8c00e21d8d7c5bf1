import threading
from datetime import timedelta
from functools import partial
from unittest import mock

import pytest
from django.db import transaction

from accounts.calendar import days
from accounts.core.actions import action
from accounts.models import ClosedDay, House, Reconciliation
from casino import books
from casino.books import closing, runs
from casino.reports.kinds import DAILY_KINDS
from casino.reports.models import Report
from casino.seals import copies
from tests.support.cast import play
from tests.support.races import race, someone_waits
from tests.support.sql import run
from tests.support.stack import wait_until

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def day(cast, clock):
    clock.set(days.start_of(days.today()) + timedelta(hours=1))
    cast.player, cast.signature  # noqa: B018
    with mock.patch.object(closing, "GATE_WAIT", "60s"), mock.patch("casino.reports.tasks.send_soon"):
        yield days.today()


@pytest.mark.parametrize("gated", [True, False], ids=["gate", "control without the gate"])
def test_a_round_in_flight_at_the_cut_off_never_changes_a_closed_day(cast, clock, day, gated):
    stamped, closed = threading.Event(), threading.Event()

    @action
    def slow_round():
        play(cast.player, cast.signature, tie="1.00")
        stamped.set()
        wait_until(lambda: closed.is_set() or someone_waits())

    def close():
        stamped.wait(30)
        clock.advance(days.ONE_DAY)
        with mock.patch.object(days, "enter_alone", days.enter_alone if gated else days.enter):
            assert closing.close_due() == [day]
        closed.set()

    assert race(slow_round, close) == [None, None]
    changed = [subject for subject, problem in books.reconcile() if "since it closed" in problem]
    assert changed == ([] if gated else [f"Day {day}"])


def test_two_workers_close_days_while_play_goes_on(cast, clock, day, patient):
    players, closed = [cast.player, cast.rival], []

    def keep_playing(player, *, moves_the_clock):
        for number in range(12):
            patient(partial(play, player, cast.signature, banker="1.00", tie="1.00"))()
            if moves_the_clock and number % 4 == 1:
                clock.advance(days.ONE_DAY)

    def keep_closing():
        wait_until(lambda: closed.extend(closing.close_due()) or ClosedDay.objects.count() == 3)

    calls = [partial(keep_playing, player, moves_the_clock=player is cast.player) for player in players]
    assert race(*calls, keep_closing, keep_closing) == [None] * 4
    assert sorted(closed) == [day + timedelta(days=offset) for offset in range(3)]
    assert Report.objects.count() == 3 * len(DAILY_KINDS)
    closing.close_due()  # A worker that finds the other sealing leaves its day to the next run.
    assert copies.days() == sorted(closed)
    assert books.reconcile() == []


def test_the_gate_is_free_while_figures_are_worked_out(clock, day):
    clock.advance(days.ONE_DAY)
    held = []

    def watched(*args, **kwargs):
        held.extend(run("SELECT mode FROM pg_locks WHERE locktype = 'advisory'"))
        return books.figures(*args, **kwargs)

    with mock.patch.object(closing.daily, "figures", watched):
        assert (closing.close_due(), held) == ([day], [])


def test_closing_gives_way_to_someone_who_is_changing_the_house(clock, day):
    clock.advance(days.ONE_DAY)
    with transaction.atomic():
        House.objects.update(large_win_threshold=1)
        assert race(closing.close_due) == ["busy"]
    assert closing.close_due() == [day]


def test_a_second_worker_leaves_a_running_reconciliation_alone():
    race(runs.request_daily, runs.request_daily)
    second = []

    def meanwhile(*_):
        second.extend(race(runs.run_next))
        return []

    with mock.patch.object(runs, "differences", meanwhile):
        assert (runs.run_next(), second) == (Reconciliation.objects.get(), [None])
