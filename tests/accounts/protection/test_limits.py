from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts import cashier
from accounts.audit import reading
from accounts.calendar import days
from accounts.cashier import thresholds
from accounts.controls import approvals
from accounts.models import Approval, AuditEvent, PlayerDay
from accounts.protection import enforcement, limits
from baccarat.play import dealer, shared, voiding
from casino import books
from tests.support.cast import balance, play, play_to
from tests.support.floor import NATURAL, bet, closed
from tests.support.protection import refused, standing
from tests.support.sql import run

DAY, MINUTE = timedelta(days=1), timedelta(minutes=1)


def at(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


@pytest.fixture(autouse=True)
def _tuesday_noon(clock):
    clock.set(at("2031-05-06T12:00"))


def test_a_refusal_names_the_limit_what_is_left_and_the_reset(cast):
    limits.choose(cast.player, {"daily_wager": 50_00})
    bet(cast.player, cast.studio, banker="30")
    refusal = refused(bet, cast.player, cast.studio, banker="20", tie="1")
    assert refusal.detail == (
        "That would pass the daily wager limit of $50.00: $20.00 is left. It resets at 06:00 UTC on 7 May 2031."
    )
    bet(cast.player, cast.studio, banker="20")
    assert "has been reached" in refused(play, cast.player, cast.signature, banker="1").detail
    assert balance(cast.player) == "950.00"


def test_of_several_limits_the_longest_then_the_tightest_is_named(cast):
    limits.choose(cast.player, {"daily_wager": 1_00, "weekly_wager": 5_00, "weekly_loss": 3_00})
    assert refused(bet, cast.player, cast.studio, banker="10").facts["limit"] == "weekly_loss"


@pytest.mark.parametrize(
    ("name", "zone", "first", "reset"),
    [
        ("daily_wager", "UTC", "2031-05-06T06:00", "2031-05-07T06:00"),
        ("weekly_loss", "UTC", "2031-05-05T06:00", "2031-05-12T06:00"),
        ("weekly_wager", "UTC", "2031-12-29T06:00", "2032-01-05T06:00"),
        ("monthly_loss", "UTC", "2032-02-01T06:00", "2032-03-01T06:00"),
        ("monthly_wager", "UTC", "2031-12-01T06:00", "2032-01-01T06:00"),
        ("daily_wager", "America/New_York", "2031-03-08T11:00", "2031-03-09T10:00"),
        ("daily_loss", "America/New_York", "2031-11-01T10:00", "2031-11-02T11:00"),
    ],
)
def test_a_period_runs_from_one_cut_off_to_the_next(cast, clock, settings, name, zone, first, reset):
    settings.TIME_ZONE = zone
    run(f"UPDATE accounts_house SET time_zone = '{zone}'")
    clock.set(at(first) - MINUTE)
    limits.choose(cast.player, {name: 10_00})
    bet(cast.player, cast.studio, banker="10")
    clock.set(at(first))
    bet(cast.player, cast.studio, banker="10")
    clock.set(at(reset) - MINUTE)
    assert refused(bet, cast.player, cast.studio, banker="1").facts == {"limit": name, "resets_at": at(reset)}
    clock.set(at(reset))
    assert standing(cast.player, name).left == 10_00


def test_an_open_stake_counts_as_lost_until_it_is_paid(cast):
    limits.choose(cast.player, {"daily_loss": 10_00})
    bet(cast.player, cast.studio, player="10")
    assert refused(play, cast.player, cast.signature, banker="1").code == "limit_reached"
    dealer.confirm(cast.dealer, closed(cast, *NATURAL).pk, NATURAL)
    after = standing(cast.player, "daily_loss")
    assert (after.used, after.left, after.percent_used) == (-10_00, 20_00, 0)


def test_a_push_is_wagered_but_not_lost_and_a_bet_taken_back_is_neither(cast):
    play_to("tie", cast.player, cast.signature, banker="10")
    shared.take_back(cast.player, bet(cast.player, cast.studio, banker="7").round.pk)
    assert [standing(cast.player, name).used for name in ("daily_wager", "daily_loss")] == [10_00, 0]


@pytest.mark.parametrize("ending", ["taken back", "void", "push", "win", "void after losing"])
def test_what_yesterdays_bet_returns_gives_no_room_today(cast, clock, ending):
    round = bet(cast.player, cast.studio, **{"banker" if "losing" in ending else "player": "100"}).round
    if ending == "void after losing":
        dealer.confirm(cast.dealer, closed(cast, *NATURAL).pk, NATURAL)
    clock.advance(DAY)
    limits.choose(cast.player, {"daily_wager": 10_00, "daily_loss": 10_00})
    if ending == "taken back":
        shared.take_back(cast.player, round.pk)
    elif ending.startswith("void"):
        if asked := voiding.void(cast.manager, round.pk, "Misdeal")[1]:
            approvals.approve(cast.finance, asked.pk)
    else:
        cards = NATURAL if ending == "win" else ["4s", "4d", "5h", "5c"]
        dealer.confirm(cast.dealer, closed(cast, *cards).pk, cards)
    assert balance(cast.player) == ("1100.00" if ending == "win" else "1000.00")
    assert [standing(cast.player, name).left for name in ("daily_wager", "daily_loss")] == [10_00, 10_00]


@pytest.mark.parametrize("looser", [80_00, None])
def test_loosening_waits_a_day_and_then_for_confirmation(cast, clock, looser):
    player, name = cast.player, "daily_wager"
    limits.choose(player, {name: 50_00})
    limits.choose(player, {name: looser})
    clock.advance(DAY - MINUTE)
    limits.choose(player, {name: looser})  # Asking again neither restarts the wait nor ends it.
    assert refused(limits.confirm, player, name).code == "cooling_off"
    clock.advance(MINUTE)
    assert refused(bet, player, cast.studio, banker="60").code == "limit_reached"
    limits.confirm(player, name)
    bet(player, cast.studio, banker="60")
    events = AuditEvent.objects.filter(actor=player).order_by("pk")
    assert [event.action for event in events] == [
        "limit_tightened",
        "limit_loosening_asked",
        "limit_loosened",
    ]
    assert all(map(reading.changes, events))


def test_another_amount_starts_the_wait_again(cast, clock):
    for amount in (50_00, 51_00):
        limits.choose(cast.player, {"daily_loss": amount})
    clock.advance(DAY)
    limits.choose(cast.player, {"daily_loss": 900_00})
    assert refused(limits.confirm, cast.player, "daily_loss").code == "cooling_off"


@pytest.mark.parametrize(
    ("ending", "in_force"), [("tightened", 20_00), ("cancelled", 50_00), ("lapsed", 50_00)]
)
def test_a_loosening_that_has_ended_cannot_be_confirmed(cast, clock, ending, in_force):
    for amount in (50_00, None):
        limits.choose(cast.player, {"daily_loss": amount})
    if ending == "tightened":
        limits.choose(cast.player, {"daily_loss": 20_00})
    elif ending == "cancelled":
        limits.cancel(cast.player, "daily_loss")
    clock.advance(8 * DAY if ending == "lapsed" else DAY)
    assert refused(limits.confirm, cast.player, "daily_loss").code == "wrong_state"
    assert standing(cast.player, "daily_loss").limit.in_force == in_force


def test_the_stricter_of_the_players_and_the_imposed_limit_wins(cast, clock):
    player, name = cast.player, "daily_wager"
    limits.choose(player, {name: 50_00})
    for imposed, in_force in ((90_00, 50_00), (None, 50_00), (20_00, 20_00)):
        limits.impose(cast.manager, player.pk, {name: imposed}, "Review")
        assert standing(player, name).left == in_force
    limits.choose(player, {name: None})
    clock.advance(DAY)
    limits.confirm(player, name)
    assert refused(bet, player, cast.studio, banker="21").code == "limit_reached"


def test_the_time_limit_counts_play_and_not_a_long_absence(cast, clock):
    limits.choose(cast.player, {"daily_minutes": 8})
    for pause in (120, 2, 1):  # The first counts as five minutes.
        bet(cast.player, cast.studio, banker="1")
        clock.advance(pause * MINUTE)
    refusal = refused(play, cast.player, cast.signature, banker="1")
    assert refusal.detail.startswith("The daily time limit of 8 minutes has been reached.")
    clock.set(refusal.facts["resets_at"])
    assert play(cast.player, cast.signature, banker="1").bets


def test_a_deposit_limit_holds_at_the_desk_and_again_at_approval(cast):
    player = cast.new_player("saver", funds="0")
    thresholds.change(cast.finance, 50_00, 1000_00, "Small casino")
    limits.choose(player, {"weekly_deposit": 100_00})
    cashier.deposit(cast.cashier, player.pk, 70_00, "Cash", "R1")
    thresholds.change(cast.finance, 500_00, 1000_00, "So that the next is posted at once")
    cashier.deposit(cast.cashier, player.pk, 40_00, "Cash", "R2")
    cashier.pay(cast.cashier, cashier.request_withdrawal(player, 40_00).pk, "R3")
    assert "$60.00 is left" in refused(cashier.deposit, cast.cashier, player.pk, 61_00, "Cash", "R4").detail
    assert refused(approvals.approve, cast.finance, Approval.objects.get().pk).code == "limit_reached"
    assert (balance(player), Approval.objects.get().status) == ("0.00", "pending")


def test_reconciling_finds_a_tampered_total(cast):
    play(cast.player, cast.signature, banker="10")
    assert books.reconcile() == []
    run("SET LOCAL session_replication_role = replica; UPDATE accounts_playerday SET staked = 0")
    (difference,) = books.reconcile()
    assert "totals for 2031-05-06 differ" in str(difference)


def test_a_check_reads_the_same_few_rows_after_ten_years_of_play(cast):
    limits.choose(cast.player, {"monthly_loss": 50_00})
    run("SET LOCAL session_replication_role = replica")
    PlayerDay.objects.bulk_create(
        PlayerDay(wallet_id=cast.player.pk, day=day, deposited=0, staked=100, returned=0)
        for day in map(days.today().__sub__, (ago * DAY for ago in range(1, 3650)))
    )
    wallet, moment = standing(cast.player, "daily_loss").limit.wallet, days.enter()
    with CaptureQueriesContext(connection) as queries:
        enforcement.require_within_limits(wallet, moment, {"loss": 1})
    plans = [run(f"EXPLAIN (ANALYZE, FORMAT JSON) {query['sql']}")[0][0][0]["Plan"] for query in queries]
    read = {
        plan["Relation Name"]: plan["Actual Rows"] + plan.get("Rows Removed by Filter", 0) for plan in plans
    }
    assert read == {"accounts_limit": 1, "accounts_playerday": 6}
