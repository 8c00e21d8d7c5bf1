"""Figures are the same however far the summaries have got, and play never waits for them."""

from datetime import UTC, datetime, timedelta

import pytest
from django.core.management import call_command
from django.db import transaction

from accounts import cashier
from accounts.calendar import days
from accounts.core.sql import ids
from accounts.identity import players
from baccarat import summaries
from baccarat.models import HourSummary, PlayerSummary, SummaryMark
from baccarat.play import dealer, shared
from baccarat.records import player_totals
from baccarat.summaries import keeping
from casino.books import closing, reconcile
from casino.dashboard import takings
from casino.reports.kinds import KINDS
from casino.reports.models import Report
from tests.casino.books.history import tamper, void
from tests.support import floor
from tests.support.cast import play, play_to
from tests.support.races import race


def reported(period, is_test, player=None):
    """Turnover, house win and theoretical win, by the report of table results."""
    report = Report(kind="tables", first_day=period[0], last_day=period[-1], player=player)
    rows = [row for row in KINDS["tables"].rows(report) if row["test_player"] == is_test]
    return [
        round(sum(row[name] for row in rows)) for name in ("turnover", "house_win", "exact_theoretical_win")
    ]


def assert_agree_with_reports(period, people):
    for day in period:
        shown = takings.of_day(day)
        for is_test, sums in [(False, shown.real), (True, shown.test)]:
            assert [sums.turnover, sums.house_win, sums.theoretical_win] == reported([day], is_test)
    for player in people:
        standing = player.bets.filter(settled_day__isnull=False, voided_day=None)
        found = player_totals.of(player.pk)
        assert sum(totals.rounds for totals in found) == standing.values("round").distinct().count()
        for totals in found:
            shown = [totals.turnover, totals.actual_win, totals.theoretical_win]
            assert shown == reported(period, totals.is_test, player)


@pytest.mark.parametrize("runs_every", [1, 4, 1000], ids=["running", "lagging", "stopped"])
def test_figures_agree_with_the_reports_at_every_step(cast, clock, monkeypatch, runs_every):
    monkeypatch.setattr(keeping, "ROUNDS_IN_A_STEP", 1000 if runs_every == 1 else 2)
    clock.set(datetime(2031, 7, 9, 12, tzinfo=UTC))
    period = [days.today(), days.today() + days.ONE_DAY]
    player, rival, robot = cast.player, cast.rival, cast.new_player("robot", "0")
    players.flag_test(cast.manager, robot.pk, "Ours")
    cashier.deposit(cast.cashier, robot.pk, 100_00, "Test funds", "T1")
    old = [play(player, cast.signature, banker="10", tie="1").round for _ in range(3)]
    SummaryMark(last_round=old[0].pk - 1).save()  # Earlier tests have used the lower ids.
    table = cast.main_floor
    steps = [
        lambda: [floor.bet(each, table, banker="7", tie="2") for each in (player, player, rival, robot)],
        lambda: shared.take_back(rival, floor.in_play(table).pk, ["tie"]),
        lambda: void(cast, old[0]),
        lambda: floor.bet(rival, cast.studio, player="20"),
        lambda: floor.finish(table),
        lambda: (clock.advance(timedelta(days=1)), closing.close_due()),
        lambda: dealer.submit_cards(cast.dealer, floor.closed(cast).pk, floor.NATURAL),
        lambda: void(cast, old[1]),
        lambda: void(cast, floor.bet(player, table, banker="5").round),
        lambda: void(cast, play(robot, cast.super_six, player="3").round),
        lambda: (clock.advance(timedelta(days=1)), closing.close_due()),
    ]
    for number, step in enumerate(steps, start=1):
        step()
        if number % runs_every == 0:
            summaries.catch_up(seconds=0)
        assert_agree_with_reports(period, [player, rival, robot])
    assert reconcile() == []
    assert summaries.catch_up()
    assert_agree_with_reports(period, [player, rival, robot])
    assert reconcile() == []
    at_studio = PlayerSummary.objects.get(dealer=cast.dealer)
    assert (at_studio.day, at_studio.rules.table, at_studio.turnover) == (period[1], cast.studio, 20_00)
    corrections = PlayerSummary.objects.filter(is_correction=True).order_by("spot")
    assert list(corrections.values_list("day", "turnover", "rounds")) == [
        (period[1], -10_00, -1),
        (period[1], -1_00, 0),
    ]


def test_pages_read_no_bet_that_has_been_summarised(cast):
    play(cast.player, cast.signature, banker="10")
    summaries.catch_up()
    tamper("UPDATE baccarat_bet SET spot = 'player'")
    assert [row.spot for row in summaries.of_day(days.today()) + summaries.of_player(cast.player.pk)] == [
        "banker"
    ] * 2


def test_reconciliation_names_a_wrong_summary_and_a_rebuild_mends_it(cast, subtests):
    play_to("banker", cast.player, cast.signature, banker="10")
    summaries.catch_up()
    for kind, sql in [
        *(("hour", f"UPDATE baccarat_hoursummary SET {name} = 1") for name in ("turnover", "returned")),
        ("hour", "UPDATE baccarat_hoursummary SET hour = hour + '1 hour'"),
        ("player", "UPDATE baccarat_playersummary SET commission = 0"),
        ("player", "UPDATE baccarat_playersummary SET rounds = 2"),
        ("player", "UPDATE baccarat_playersummary SET dealer_id = player_id"),
        ("player", "DELETE FROM baccarat_playersummary"),
    ]:
        with subtests.test(sql=sql):
            tamper(sql)
            assert list(map(str, reconcile())) == [
                f"Day {days.today()}: its summaries by {kind} differ from its bets"
            ]
            call_command("summarise", "--rebuild")
            assert reconcile() == []
            assert HourSummary.objects.get().turnover == 10_00


@pytest.mark.parametrize("waits", [True, False], ids=["guarded", "control"])
def test_a_round_that_commits_after_a_later_one_is_not_skipped(cast, transactional_db, monkeypatch, waits):
    monkeypatch.setattr(ids, "PATIENCE_SECONDS", 0)
    if not waits:
        monkeypatch.setattr(ids, "_drawing", lambda model: set())
    player, rival, table = cast.player, cast.rival, cast.signature
    with transaction.atomic():
        play(player, table, banker="10")
        assert race(lambda: play(rival, table, banker="5") and summaries.catch_up()) == [not waits]
    assert summaries.catch_up()
    assert takings.of_day(days.today()).real.turnover == (15_00 if waits else 5_00)


def test_play_does_not_wait_for_the_job_and_two_jobs_count_once(cast, transactional_db):
    player, table = cast.player, cast.signature
    play(player, table, banker="10")
    with transaction.atomic():
        summaries.catch_up()
        assert race(lambda: play(player, table, banker="5").round.status) == ["settled"]
    assert race(summaries.catch_up, summaries.catch_up) == [True, True]
    assert sum(row.turnover for row in HourSummary.objects.all()) == 15_00
