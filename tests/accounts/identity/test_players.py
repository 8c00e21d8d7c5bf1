"""Blocking a player, test players, and the player's page."""

import pytest

from accounts import cashier
from accounts.calendar import days
from accounts.controls import approvals
from accounts.core.refusals import Refusal
from accounts.identity import players
from accounts.models import Approval, AuditEvent, Wallet
from baccarat.play import voiding
from baccarat.records import player_totals
from casino import books
from tests.support import floor
from tests.support.admin import office, submit
from tests.support.cast import balance, play, play_to
from tests.support.recall import open_round, settle, void

BANKER_WINS = "4s Kd 2h 9c"


def page(player, rest="change"):
    return f"/admin/accounts/wallet/{player.pk}/{rest}/"


def today():
    assert books.reconcile() == []
    return books.figures(days.enter().day)


def test_a_blocked_player_finishes_the_round_and_may_withdraw_but_not_bet(cast):
    round, manager = open_round(cast, cast.player, banker="100"), office(cast.manager)
    assert "reason" in submit(manager, page(cast.player, "block"), reason=" ").context["form"].errors
    submit(manager, page(cast.player, "block"), reason="Under review")
    assert "already blocked" in submit(manager, page(cast.player, "block"), reason="Again").text
    for bet, table in ((floor.bet, round.table), (play, cast.signature)):
        with pytest.raises(Refusal, match="Betting is blocked"):
            bet(cast.player, table, tie="1")
    settle(cast, round, BANKER_WINS)
    cashier.request_withdrawal(cast.player, 95_00)
    assert balance(cast.player) == "1000.00"
    submit(manager, page(cast.player, "unblock"), reason="Cleared")
    play(cast.player, cast.signature, tie="1")
    events = AuditEvent.objects.filter(action__startswith="player_").order_by("pk")
    assert [(event.reason, event.after["blocked_reason"]) for event in events] == [
        ("Under review", "Under review"),
        ("Cleared", ""),
    ]


def test_a_test_player_keeps_a_line_of_their_own(cast):
    tester = cast.new_player("tester", "0")
    submit(office(cast.manager), page(tester, "flag"), reason="Release check")
    cashier.deposit(cast.cashier, tester.pk, 100_00, "Test funds", "T1")
    lost = play_to("player", tester, cast.signature, banker="100").round
    play_to("banker", cast.player, cast.signature, banker="100")
    players.unflag_test(cast.manager, tester.pk, "Done")
    assert [(line.deposits, line.house_win) for line in today().lines.values()] == [
        (1000_00, -95_00),
        (100_00, 100_00),
    ]
    void(cast, lost, "Misdeal")
    assert [line.house_win for line in today().lines.values()] == [-95_00, 0]
    assert (balance(tester), today().test.adjustments, today().test.closing.total) == ("0.00", -100_00, 0)


def test_a_void_takes_no_real_money_for_test_winnings(cast):
    tester = cast.new_player("tester", "0")
    players.flag_test(cast.manager, tester.pk, "Release check")
    cashier.deposit(cast.cashier, tester.pk, 100_00, "Test funds", "T1")
    won = play_to("player", tester, cast.signature, player="100").round
    play_to("banker", tester, cast.signature, player="200")
    players.unflag_test(cast.manager, tester.pk, "Done")
    cashier.deposit(cast.cashier, tester.pk, 30_00, "Cash", "R1")
    void(cast, won, "Misdeal")
    assert (balance(tester), today().real.closing.total, today().test.closing.total) == ("30.00", 30_00, 0)


def test_a_test_refund_never_clears_a_real_debt(cast):
    tester = cast.new_player("tester", "0")
    players.flag_test(cast.manager, tester.pk, "Release check")
    cashier.deposit(cast.cashier, tester.pk, 100_00, "Test funds", "T1")
    lost = play_to("player", tester, cast.signature, banker="100").round
    players.unflag_test(cast.manager, tester.pk, "Done")
    cashier.deposit(cast.cashier, tester.pk, 10_00, "Cash", "R1")
    won = play_to("player", tester, cast.signature, player="10").round
    cashier.request_withdrawal(tester, 20_00)
    void(cast, won, "Misdeal")
    with pytest.raises(Refusal, match="in debt"):
        void(cast, lost, "Misdeal")
    assert balance(tester) == "-10.00"


def test_a_void_of_real_play_waits_until_the_player_is_real_again(cast):
    lost = play_to("player", cast.player, cast.signature, banker="1000").round
    approvals.approve(cast.finance, players.flag_test(cast.manager, cast.player.pk, "Joins QA").pk)
    _, approval = voiding.void(cast.manager, lost.pk, "Misdeal")
    with pytest.raises(Refusal, match="real player again"):
        approvals.approve(cast.finance, approval.pk)
    players.unflag_test(cast.manager, cast.player.pk, "For the refund")
    approvals.approve(cast.finance, approval.pk)
    assert (balance(cast.player), today().real.closing.total) == ("1000.00", 1000_00)


def test_real_money_never_crosses_to_the_test_line(cast):
    player = cast.player

    def assert_stopped_by(obstacle):
        with pytest.raises(Refusal, match=obstacle):
            players.flag_test(cast.manager, player.pk, "Staff friend")

    assert_stopped_by("a balance of")
    round = open_round(cast, player, player="10")
    cash = cashier.request_withdrawal(player, 990_00)
    assert_stopped_by("a pending cash movement")
    cashier.pay(cast.cashier, cash.pk, "Bank 1")
    assert_stopped_by("a bet in play")
    settle(cast, round, BANKER_WINS)
    for _ in range(2):
        players.flag_test(cast.manager, player.pk, "Staff friend")
    approval = Approval.objects.get()
    cashier.deposit(cast.cashier, player.pk, 1, "Cash", "R2")
    with pytest.raises(Refusal, match="a balance of"):
        approvals.approve(cast.finance, approval.pk)
    cashier.pay(cast.cashier, cashier.request_withdrawal(player, 1).pk, "Bank 2")
    approvals.approve(cast.finance, approval.pk)
    assert Wallet.objects.get().is_test
    assert (today().real.house_win, today().test.closing.total) == (10_00, 0)


def test_the_page_totals_settled_play_and_shows_sessions_and_statement(cast):
    player = cast.player
    play_to("banker", player, cast.signature, banker="100", tie="10")
    play_to("player", player, cast.signature, banker="200")
    void(cast, play(player, cast.signature, banker="50").round, "Misdeal")
    open_round(cast, player, tie="5")
    # Eight decks: the edge is 1.0579% of 300 on Banker, and 14.3596% of 10 on Tie.
    assert player_totals.of(player.pk) == [(False, 2, 310_00, 4_61, 115_00)]
    response = office(cast.manager).get(page(player))
    sections = {section.title: section.rows for section in response.context["sections"]}
    assert sections["All play"] == [["Real", "2", "$310.00", "$155.00", "$4.61", "$115.00"]]
    assert len(sections["Sessions"]) == 1
    assert "<dd>$880.00</dd>" in response.text
    teller = office(cast.cashier)
    assert [section.title for section in teller.get(page(player)).context["sections"]] == ["Cash movements"]
    assert "date_from" in teller.get(page(player), {"from": "soon"}).context["form"].errors
