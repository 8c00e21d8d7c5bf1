from datetime import date, timedelta

import pytest

from accounts import cashier
from accounts.calendar import days
from accounts.controls import approvals
from accounts.identity import players
from accounts.models import Approval, ClosedDay
from baccarat.models import Bet
from casino.books import Figures, Holdings, MoneyFlow, figures, reconcile
from tests.casino.books.history import open_round, tamper, void
from tests.support import floor
from tests.support.cast import play_to

FIRST, SECOND, THIRD = (date(2031, 5, day) for day in (1, 2, 3))


@pytest.fixture(autouse=True)
def _first_day(clock):
    clock.set(days.start_of(FIRST) + timedelta(hours=1))


def test_empty_books_balance():
    assert figures(FIRST) == Figures(FIRST)
    assert reconcile() == []


def test_a_later_void_corrects_its_own_day_and_leaves_the_first_alone(cast, clock):
    won = play_to("banker", cast.player, cast.signature, banker="10.00", tie="1.00").round
    first = figures(FIRST)
    assert first.real == MoneyFlow(Holdings(), Holdings(100_850), deposits=100_000, house_win=-850)
    clock.advance(days.ONE_DAY)
    void(cast, won)
    assert figures(FIRST) == first
    assert figures(SECOND).real == MoneyFlow(Holdings(100_850), Holdings(100_000), house_win=850)
    assert figures(THIRD).real == MoneyFlow(Holdings(100_000), Holdings(100_000))
    assert reconcile() == []


def test_stakes_open_at_the_cut_off_are_owed_and_not_won(cast, clock):
    settled = open_round(cast, cast.player, player="20.00")
    voided = open_round(cast, cast.player, "other", tie="3.00")
    assert reconcile() == []
    clock.advance(days.ONE_DAY)
    floor.finish(settled.table)
    void(cast, voided)
    win = 2000 - Bet.objects.get(round=settled).returned
    assert figures(FIRST).real == MoneyFlow(Holdings(), Holdings(97_700, open_stakes=2300), deposits=100_000)
    assert figures(SECOND).real == MoneyFlow(Holdings(97_700, 2300), Holdings(100_000 - win), house_win=win)
    assert reconcile() == []


def test_withdrawals_are_held_until_paid_or_declined(cast, clock):
    paid, declined, _ = (cashier.request_withdrawal(cast.player, amount) for amount in (100, 20, 3))
    cashier.adjust(cast.cashier, cast.player.pk, -4000, "Keyed twice", "7")
    large = cashier.deposit(cast.cashier, cast.player.pk, 77_000_00, "Cash", "8")
    cashier.decline(cast.cashier, large.pk, "No")
    clock.advance(days.ONE_DAY)
    cashier.pay(cast.cashier, paid.pk, "Cheque")
    cashier.decline(cast.cashier, declined.pk, "No")
    approvals.approve(cast.finance, Approval.objects.get(status="pending").pk)
    evening = Holdings(99_877, held_withdrawals=123)
    assert figures(FIRST).real == MoneyFlow(Holdings(), evening, deposits=100_000)
    assert figures(SECOND).real == MoneyFlow(
        evening, Holdings(95_897, 0, 3), paid_withdrawals=100, adjustments=-4000
    )
    assert reconcile() == []


def test_flagging_a_test_player_changes_only_what_follows(cast):
    play_to("player", cast.player, cast.signature, banker="10.00")
    cashier.pay(cast.cashier, cashier.request_withdrawal(cast.player, 99_000).pk, "Cheque")
    approvals.approve(cast.finance, players.flag_test(cast.manager, cast.player.pk, "Joins QA").pk)
    cashier.deposit(cast.cashier, cast.player.pk, 700, "Test money", "7")
    play_to("player", cast.player, cast.signature, banker="7.00")
    day = figures(FIRST)
    assert (day.real.house_win, day.test.house_win) == (1000, 700)
    assert reconcile() == []


def test_closed_days_are_held_against_their_record(cast):
    play_to("player", cast.player, cast.signature, banker="10.00")
    for day in (FIRST - days.ONE_DAY, FIRST, SECOND):
        ClosedDay.objects.create(day=day, closed_at=days.now(), figures=figures(day).as_json())
    assert reconcile() == []
    tamper("UPDATE accounts_cashmovement SET decided_day = %s", SECOND)
    changed = [subject for subject, problem in reconcile() if "since it closed" in problem]
    assert changed == ["Day 2031-05-01", "Day 2031-05-02"]
