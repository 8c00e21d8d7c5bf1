"""What the dashboard shows, and to whom."""

import json
from datetime import UTC, date, datetime, timedelta
from fractions import Fraction

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts import cashier
from accounts.calendar import days
from accounts.controls import approvals
from accounts.identity import players
from accounts.models import Reconciliation
from baccarat import summaries
from baccarat.play import dealer, shared, voiding
from baccarat.tables import stopping
from casino.dashboard import attention, takings
from casino.reports import actions
from casino.reports.models import Report
from tests.support.admin import office
from tests.support.cast import play_to
from tests.support.floor import NATURAL, bet, closed, in_play

REFRESH = "/admin/floor/refresh/"


def floor(user):
    return office(user).get(REFRESH).context


def kinds(user):
    return [item.kind for item in floor(user)["attention"]]


def void(cast, round):
    approvals.approve(cast.second_manager, voiding.void(cast.manager, round.pk, "Misdeal")[1].pk)


def reconciled(differences):
    now = days.now()
    return Reconciliation.objects.create(
        origin="command", requested_at=now, gaming_day=now, finished_at=now, difference_count=differences
    )


def test_a_table_shows_its_players_stakes_and_worst_case(cast):
    bet(cast.player, cast.studio, banker="100.00", tie="10.00")
    round = bet(cast.rival, cast.studio, player="60.00", tie="500.00").round
    shared.take_back(cast.rival, round.pk, ["tie"])
    dealer.record_burn(cast.dealer, cast.studio.pk, "5h")

    page = office(cast.manager).get("/admin/")

    (studio,) = page.context["table_statuses"]
    assert (studio.activity, len(studio.players), studio.staked) == ("Betting", 2, 170_00)
    assert studio.worst_case == 250_00  # A tie: 90.00, and both other stakes back.
    assert "$250.00" in page.text
    assert "6 of 416 cards used" in page.text


def test_a_table_that_takes_no_bets_says_why(cast):
    def shown():
        return [(each.state, each.activity) for each in floor(cast.manager)["table_statuses"]]

    play_to("player", cast.player, cast.signature, banker="1.00")
    bet(cast.rival, cast.studio, banker="10.00")
    assert shown() == [("open", "Each player has a shoe"), ("open", "Betting")]
    stopping.stop_table(cast.manager, cast.signature.pk, "Cleaning")
    assert shown() == [("paused", "Taking no bets"), ("open", "Betting")]
    stopping.stop_all(cast.manager, "Fire drill")
    assert shown() == [("paused", "Taking no bets"), ("stopped", "Finishing")]


def test_takings_keep_corrections_and_test_players_apart(cast, clock):
    clock.set(datetime(2026, 7, 9, 12, tzinfo=UTC))
    yesterday = play_to("player", cast.player, cast.signature, banker="30.00").round
    clock.advance(timedelta(days=1))
    tester = cast.new_player("tester", funds="0")
    players.flag_test(cast.manager, tester.pk, "Ours")
    cashier.deposit(cast.cashier, tester.pk, 50_00, "Float", "test")
    play_to("player", tester, cast.signature, banker="7.00")
    play_to("banker", cast.player, cast.signature, banker="100.00")
    clock.advance(timedelta(hours=2))
    play_to("banker", cast.player, cast.signature, player="400.00")
    void(cast, play_to("banker", cast.player, cast.signature, tie="9.00").round)
    void(cast, yesterday)

    shown = floor(cast.manager)

    today = shown["takings"]
    lines = [today.corrections, today.real, today.test]
    assert [(line.turnover, line.house_win) for line in lines] == [
        (-30_00, -30_00),
        (470_00, 275_00),
        (7_00, 7_00),
    ]
    assert today.real.theoretical_win == round(70_00 * Fraction("0.010579") + 400_00 * Fraction("0.012351"))
    charts = {chart.name: json.loads(chart.data) for chart in shown["charts"]}
    assert charts["hours"]["datasets"][0]["data"][-4:] == [0, -95, -95, 305]
    assert [each.today.turnover for each in shown["table_statuses"]] == [500_00]
    assert (charts["tables"]["labels"], charts["tables"]["datasets"][0]["data"]) == (["Signature"], [305])
    assert takings.of_day(yesterday.settled_day).real.house_win == 30_00


@pytest.mark.parametrize(("day", "hours"), [(date(2026, 3, 28), 23), (date(2026, 10, 24), 25)])
def test_a_day_when_the_clocks_change_has_each_of_its_hours(db, settings, day, hours):
    settings.TIME_ZONE, settings.CASINO_DAY_START = "Europe/London", datetime.min.time().replace(hour=6)
    assert len(takings.of_day(day).by_hour) == hours


def test_each_role_is_told_only_of_what_it_may_open(cast, clock):
    assert kinds(cast.admin) == []
    won = play_to("player", cast.player, cast.signature, player="100.00").round
    cashier.request_withdrawal(cast.player, 1100_00)
    void(cast, won)
    bet(cast.rival, cast.studio, banker="10.00")
    cashier.adjust(cast.cashier, cast.rival.pk, 5_00, "Goodwill", "Ticket 7")
    actions.request(cast.finance, "sessions", days.today(), days.today(), "csv")
    Report.objects.update(status="failed")
    reconciled(differences=2)
    clock.advance(timedelta(minutes=11))

    everything = [
        "Failed reconciliation",
        "Overdue round",
        "Negative wallet",
        "Failed report",
        "Waiting approval",
        "Pending withdrawal",
    ]
    assert kinds(cast.finance) == kinds(cast.auditor) == everything
    assert kinds(cast.manager) == everything
    assert kinds(cast.cashier) == ["Negative wallet", "Pending withdrawal"]
    assert kinds(cast.dealer) == ["Overdue round"]
    client = office(cast.finance)
    assert {client.get(item.url).status_code for item in floor(cast.finance)["attention"]} == {200}
    reconciled(differences=0)
    assert kinds(cast.finance) == everything[1:]


def test_a_shared_round_is_overdue_only_once_the_runner_has_missed_it(cast, clock):
    table = cast.main_floor
    clock.advance(timedelta(hours=1))
    assert kinds(cast.manager) == []
    bet(cast.player, table, banker="10.00")
    clock.advance(timedelta(minutes=1))
    (item,) = floor(cast.manager)["attention"]
    assert item.text == f"Round {in_play(table).pk} at Main-Floor"


@pytest.mark.parametrize("path", ["/admin/", REFRESH])
def test_a_dealer_sees_no_money_and_a_cashier_no_play(cast, path):
    play_to("player", cast.player, cast.signature, banker="123.00")
    bet(cast.player, cast.studio, banker="45.00")

    def sees(user):
        text = office(user).get(path).text
        return [each for each in ("Studio", "$45.00", "$123.00", "Stop all gaming") if each in text]

    assert sees(cast.manager) == ["Studio", "$45.00", "$123.00", "Stop all gaming"]
    assert sees(cast.auditor) == ["Studio", "$45.00", "$123.00"]
    assert sees(cast.dealer) == ["Studio"]
    assert sees(cast.cashier) == []


def test_a_busier_floor_takes_no_more_queries(cast):
    client = office(cast.admin)

    def grow(names):
        for name in names:
            player = cast.new_player(name)
            table = cast.new_table(name, cast.studio.rule_set.terms, mode="shared")
            bet(player, table, banker="10.00")
            play_to("banker", player, cast.signature, player="5.00")
            cashier.request_withdrawal(player, 1_00)
            cashier.adjust(cast.cashier, player.pk, 1_00, "Goodwill", "Ticket 7")

    def queries(path):
        client.get(path)  # A process reads each rule version once.
        with CaptureQueriesContext(connection) as captured:
            assert client.get(path).status_code == 200
        return len(captured)

    paths = ["/admin/", REFRESH, "/admin/floor/shoes/"]
    grow("a")
    quiet = [queries(path) for path in paths]
    grow("bcdefg")
    assert [queries(path) for path in paths] == quiet
    waiting = floor(cast.cashier)["attention"]
    assert len(waiting) == attention.SHOWN_OF_A_KIND + 1
    assert len(client.get(waiting[-1].url).context["cl"].result_list) == 7


def test_test_money_is_no_part_of_a_tables_open_stakes(cast):
    robot = cast.new_player("robot", "0")
    players.flag_test(cast.manager, robot.pk, "Ours")
    cashier.deposit(cast.cashier, robot.pk, 100_00, "Test funds", "T1")
    bet(robot, cast.studio, banker="100.00")
    (studio,) = office(cast.manager).get("/admin/").context["table_statuses"]
    assert (studio.activity, studio.staked, studio.worst_case) == ("Betting", 0, 0)


def test_every_kind_of_table_shows_today_beside_yesterday_and_the_month(cast, clock):
    def lose(stake):
        bet(cast.player, cast.studio, banker=stake)
        dealer.submit_cards(cast.dealer, closed(cast).pk, NATURAL)
        return play_to("player", cast.player, cast.signature, banker=stake).round

    clock.set(datetime(2026, 6, 30, 12, tzinfo=UTC))
    lose("1.00")
    clock.advance(timedelta(days=1))
    first = lose("2.00")
    assert (floor(cast.manager)["yesterday"].turnover, floor(cast.manager)["month"].turnover) == (2_00, 4_00)
    clock.advance(timedelta(days=1))
    lose("10.00")
    summaries.catch_up()
    clock.advance(timedelta(days=1))
    lose("100.00")
    void(cast, first)

    shown = floor(cast.manager)

    assert {
        each.table.slug: [
            sums.house_win for sums in (each.today, each.yesterday, each.month, each.corrections)
        ]
        for each in shown["table_statuses"]
    } == {"studio": [100_00, 10_00, 112_00, 0], "signature": [100_00, 10_00, 110_00, -2_00]}
    assert (shown["yesterday"].turnover, shown["month"].turnover) == (20_00, 222_00)
