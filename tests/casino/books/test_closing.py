from datetime import date, time, timedelta
from unittest import mock

import pytest
from django.conf import settings as configured

from accounts.calendar import days, house
from accounts.models import AuditEvent, ClosedDay, House, Reconciliation
from baccarat.models import Session
from casino.books import Figures, Holdings, closing, figures, reconcile, tasks
from casino.celery import app
from casino.reports.kinds import DAILY_KINDS
from casino.reports.models import Report
from tests.casino.books.history import tamper, void
from tests.support.admin import listed, office
from tests.support.cast import play_to

FIRST, SECOND, THIRD = (date(2031, 5, day) for day in (1, 2, 3))
LIST = "/admin/accounts/closedday/"


@pytest.fixture
def lost(cast, clock):
    """A round lost by 10.00, five minutes before the first day's cut-off."""
    clock.set(days.end_of(FIRST) - timedelta(minutes=5))
    return play_to("player", cast.player, cast.signature, banker="10.00").round


def recorded(day):
    return Figures.from_record(ClosedDay.objects.get(day=day))


def test_nothing_closes_before_money_has_moved(db):
    assert closing.close_due() == []
    assert House.objects.get().closed_through is None


def test_a_day_closes_once_it_is_over_with_its_sessions_and_reports(lost, clock):
    assert closing.close_due() == []
    clock.set(days.end_of(FIRST))
    assert closing.close_due() == [FIRST]
    assert closing.close_due() == []
    assert House.objects.get().closed_through == FIRST
    assert (recorded(FIRST), recorded(FIRST).real.house_win) == (figures(FIRST), 1000)
    assert list(Session.objects.values_list("ending", "ended_at")) == [("cut_off", days.end_of(FIRST))]
    made = Report.objects.values_list("kind", "first_day", "last_day")
    assert sorted(made) == [(kind, FIRST, FIRST) for kind in sorted(DAILY_KINDS)]
    assert AuditEvent.objects.get(action="day_closed").subject == "2031-05-01"


def test_missed_days_are_caught_up_and_a_later_void_corrects_only_its_own(cast, lost, clock):
    clock.advance(days.ONE_DAY / 2)
    closing.close_due()
    void(cast, lost)
    clock.advance(2 * days.ONE_DAY)
    assert closing.close_due() == [SECOND, THIRD]
    assert [recorded(day).real.house_win for day in (FIRST, SECOND, THIRD)] == [1000, -1000, 0]
    assert recorded(THIRD).real.opening == recorded(THIRD).real.closing == Holdings(100_000)
    assert reconcile() == []


def test_closing_starts_from_the_last_closed_day_and_not_from_history(lost, clock):
    clock.advance(days.ONE_DAY / 2)
    closing.close_due()
    tamper("DELETE FROM accounts_entry")
    clock.advance(days.ONE_DAY)
    closing.close_due()
    assert recorded(SECOND).real.closing == Holdings(99_000)


@pytest.mark.parametrize(
    "step", ["sessions.end_lapsed", "days.enter_alone", "daily.figures", "reports.request_for_closed_day"]
)
def test_the_next_run_mends_a_crash(lost, clock, step):
    clock.advance(days.ONE_DAY / 2)
    with mock.patch(f"casino.books.closing.{step}", side_effect=SystemExit), pytest.raises(SystemExit):
        closing.close_due()
    assert closing.close_due() == [FIRST]
    assert (recorded(FIRST), Report.objects.count()) == (figures(FIRST), len(DAILY_KINDS))


@pytest.mark.parametrize(("day", "hours"), [(date(2031, 3, 8), 23), (date(2031, 11, 1), 25)])
def test_days_when_the_clocks_change(cast, clock, settings, day, hours):
    settings.TIME_ZONE, settings.CASINO_DAY_START = "America/New_York", time(6)
    house.adopt_settings()
    start, length, minute = days.start_of(day), timedelta(hours=hours), timedelta(minutes=1)
    for offset, stake in [(-minute, "1.00"), (minute, "2.00"), (length - minute, "4.00")]:
        clock.set(start + offset)
        play_to("player", cast.player, cast.signature, banker=stake)
    assert closing.close_due() == [day - days.ONE_DAY]
    clock.set(start + length)
    play_to("player", cast.player, cast.signature, banker="8.00")
    assert closing.close_due() == [day]
    assert recorded(day).real.house_win == 600
    assert ("hours", str(hours)) in office(cast.finance).get(f"{LIST}{day}/change/").context["facts"]


def test_beat_closes_the_day_and_reconciles_once_a_day(lost, clock):
    app.loader.import_default_modules()
    scheduled = {entry["task"] for entry in configured.CELERY_BEAT_SCHEDULE.values()}
    assert {tasks.close_days.name, tasks.reconcile_waiting.name} <= scheduled <= set(app.tasks)
    for _ in range(2):
        clock.advance(days.ONE_DAY)
        for task in [tasks.close_days, tasks.reconcile_waiting] * 2:
            task()
    assert [closed.day for closed in ClosedDay.objects.order_by("day")] == [FIRST, SECOND]
    finished = Reconciliation.objects.exclude(finished_at=None).order_by("pk")
    assert list(finished.values_list("gaming_day", "difference_count")) == [(SECOND, 0), (THIRD, 0)]


@pytest.mark.parametrize(
    ("sql", "problem"),
    [
        ("DELETE FROM accounts_closedday WHERE day = '2031-05-01'", "2031-05-01: has no closing record"),
        ("DELETE FROM accounts_closedday WHERE day = '2031-05-02'", "2031-05-02: has no closing record"),
        ("UPDATE accounts_closedday SET figures = '[]'", "the record is unreadable"),
        ("UPDATE baccarat_bet SET stake = 1001", "since it closed: real house win from 10.00 to 10.01"),
    ],
)
def test_reconcile_names_what_is_off_in_a_closed_day(lost, clock, sql, problem):
    clock.advance(3 * days.ONE_DAY)
    closing.close_due()
    tamper(sql)
    assert problem in "\n".join(map(str, reconcile()))


def test_the_pages_lay_out_the_identity_for_those_who_keep_the_books(cast, lost, clock):
    clock.advance(2 * days.ONE_DAY)
    closing.close_due()
    for staff in (cast.finance, cast.manager, cast.auditor):
        client = office(staff)
        assert listed(client, LIST) == [SECOND, FIRST]
        during = client.get(f"{LIST}{FIRST}/change/").context["identity"]["During the day"]
        assert [amounts for _, amounts, _ in during] == [[100_000, 0], [0, 0], [0, 0], [1000, 0], [99_000, 0]]
    assert listed(client, LIST, q="2031-05-01") == listed(client, LIST, pk__lt=SECOND) == [FIRST]
    assert listed(client, LIST, q="7") == []
    assert client.get(f"{LIST}soon/change/").status_code == 404
    assert [office(staff).get(LIST).status_code for staff in (cast.cashier, cast.dealer)] == [403, 403]
