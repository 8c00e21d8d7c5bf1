from datetime import timedelta

import pytest

from accounts import cashier
from accounts.calendar import days
from accounts.controls import approvals
from accounts.core.refusals import Refusal
from accounts.identity import players
from accounts.mail import sending
from accounts.models import Approval, AuditEvent, Entry, House, User, Wallet
from baccarat.display import console_state, scoreboard_state, shared_state
from baccarat.engine.shoe import ShoePlan
from baccarat.models import Bet, Correction, Round, Session, Shoe, Table
from baccarat.play import dealer, shared
from baccarat.records import history, wallet_news
from baccarat.shoes import edges
from baccarat.terms import Terms
from casino import books
from tests.support.admin import office
from tests.support.api import refusal
from tests.support.cast import balance, play
from tests.support.corrections import BANKER_WINS, PLAYER_WINS, TIE, ask, ask_void, correct, settled, void
from tests.support.floor import bet, closed, in_play


def entries(player):
    return list(
        Entry.objects.filter(wallet=player.pk, book="game").order_by("pk").values_list("kind", "amount")
    )


def news(player, since=0):
    return wallet_news.since(Wallet.objects.get(pk=player.pk), since)


def set_balance(cast, player, amount):
    change = amount - Wallet.objects.get(pk=player.pk).balance
    cashier.adjust(cast.cashier, player.pk, change, "For the test", f"A-{Entry.objects.count()}")
    approvals.approve(cast.finance, Approval.objects.latest("pk").pk)


def test_a_correction_pays_the_true_winner_today_and_leaves_the_round_as_it_was(cast, api, clock):
    bet(cast.player, cast.studio, player="100")
    bet(cast.rival, cast.studio, banker="100", tie="10")
    shared.take_back(cast.rival, in_play(cast.studio).pk, ["tie"])
    round = settled(cast, PLAYER_WINS)
    stored = list(Round.objects.values()), list(Bet.objects.order_by("pk").values())
    clock.advance(days.ONE_DAY)

    body = {"cards": ["2S", "A♦", "Ah", "Qc", "Kh", "8d"], "reason": "Misread"}
    manager, path = api(cast.manager), f"rounds/{round.pk}/correct/"
    asked = manager.post(path, body)
    assert (asked.status_code, asked.json()["corrected"], asked.json()["winner"]) == (202, False, "player")
    approval = asked.json()["approval"]
    assert manager.post(path, body).json()["approval"] == approval
    assert refusal(manager.post(path, body | {"cards": TIE})) == "wrong_state"
    assert refusal(manager.post(f"approvals/{approval}/approve/")) == "own_request"
    assert (balance(cast.player), balance(cast.rival)) == ("1100.00", "900.00")

    for _ in range(2):
        assert api(cast.finance).post(f"approvals/{approval}/approve/").status_code == 200
    assert (balance(cast.player), balance(cast.rival)) == ("900.00", "1095.00")
    assert (list(Round.objects.values()), list(Bet.objects.order_by("pk").values())) == stored
    posted = Entry.objects.filter(correction_id=Correction.objects.get().pk).order_by("pk")
    today = days.today()
    assert list(posted.values_list("kind", "amount", "gaming_day")) == [
        ("payout", 195_00, today),
        ("reversal", -200_00, today),
    ]
    assert dict(Session.objects.values_list("player", "net")) == {
        cast.player.pk: -100_00,
        cast.rival.pk: 95_00,
    }
    event = AuditEvent.objects.get(action="round_corrected")
    assert (event.before["cards"], event.after["approved_by"]) == ("4s Kd 5h Kc", "finance")

    winner = api(cast.rival)
    shown = winner.get(f"rounds/{round.pk}/").json()
    assert (shown["corrected"], shown["winner"], shown["banker"]) == (True, "banker", ["Ad", "Qc", "8d"])
    assert [(each["result"], each["returned"], each["commission"]) for each in shown["bets"]] == [
        ("win", "195.00", "5.00")
    ]
    assert winner.get("rounds/", outcome="won").json()["results"] == [shown]
    assert winner.get("rounds/", outcome="lost").json()["results"] == []
    assert books.reconcile() == []


def test_a_void_after_two_corrections_reverses_only_what_stands(cast):
    bet(cast.player, cast.studio, player="100", tie="10")
    round = settled(cast, PLAYER_WINS)
    correct(cast, round, TIE)
    assert balance(cast.player) == "1080.00"
    correct(cast, round, PLAYER_WINS)
    assert balance(cast.player) == "1090.00"
    moot = ask(cast, round, BANKER_WINS)
    void(cast, round)
    moot.refresh_from_db()
    assert (moot.status, moot.decision_note) == ("declined", "The round was voided")
    assert [amount // 100 for _, amount in entries(cast.player)] == [
        *(-100, -10, 200),
        *(100, 90, -200),
        *(200, -90, -100),
        *(100, 10, -200),
    ]
    assert (balance(cast.player), Session.objects.get().net) == ("1000.00", 0)
    said = [sentence.split(", which ")[1] for sentence in news(cast.player, since=1)]
    assert said == [
        "took $10.00 from your balance.",
        "added $10.00 to your balance.",
        "took $90.00 from your balance.",
    ]
    balances = history.balances(history.own_round(cast.player, round.pk))
    assert (balances.after, balances.after_void, balances.until_void) == (1090_00, 1000_00, 0)
    assert [step[1:] for step in balances.corrected] == [
        (190_00, 200_00, 1080_00, 0),
        (200_00, 190_00, 1090_00, 0),
    ]
    with pytest.raises(Refusal, match="already void"):
        ask(cast, round, TIE)
    assert books.reconcile() == []


def test_a_wallet_may_go_below_zero_and_be_corrected_from_there(cast):
    bet(cast.player, cast.studio, player="100")
    round = settled(cast, PLAYER_WINS)
    set_balance(cast, cast.player, 0)
    waiting_void = ask_void(cast, round)
    correct(cast, round, TIE)
    assert balance(cast.player) == "-100.00"
    correct(cast, round, ["3s", "3d", "4h", "4c"])
    assert len(entries(cast.player)) == 4  # Another tie changes no money.
    correct(cast, round, PLAYER_WINS)
    correct(cast, round, BANKER_WINS)
    assert balance(cast.player) == "-200.00"
    approvals.approve(cast.finance, waiting_void.pk)
    assert balance(cast.player) == "-100.00"
    assert books.reconcile() == []


def test_the_roads_the_count_of_cards_and_the_edges_follow_the_right_cards(cast, api):
    def table_shown(table):
        table, shoe = Table.objects.get(pk=table.pk), Shoe.objects.get(table=table)
        seen = api(cast.manager).get(f"tables/{table.slug}/").json()
        used = api(cast.manager).get(f"shoes/{shoe.pk}/").json()["cards_used"]
        assert console_state.state(table)["shoe"]["used"] == used
        return used, seen["roads"], seen["tallies"], edges.of_shoes([shoe])[shoe]

    twin = cast.new_table("twin", Terms.preset("commission"), mode="dealer")
    dealer.start_shoe(cast.dealer, twin.pk)
    first, second = settled(cast, PLAYER_WINS), settled(cast, BANKER_WINS)
    assert table_shown(cast.studio)[0] == 10
    correct(cast, first, BANKER_WINS)
    assert table_shown(cast.studio)[0] == 12
    correct(cast, second, TIE)
    settled(cast, PLAYER_WINS)
    for cards in BANKER_WINS, TIE, PLAYER_WINS:
        settled(cast, cards, twin)
    assert table_shown(cast.studio) == table_shown(twin)

    dealer.start_shoe(cast.dealer, cast.studio.pk)
    correct(cast, first, TIE)
    assert Shoe.objects.get(pk=first.shoe_id).cards_used == 12
    assert books.reconcile() == []


def test_cards_and_rounds_that_cannot_be_corrected_are_refused(cast, api, clock):
    table = cast.new_table(
        "one-deck", Terms.preset("commission", ("player", "banker", "tie"), ShoePlan(decks=1)), mode="dealer"
    )
    dealer.start_shoe(cast.dealer, table.pk)
    round, manager = settled(cast, PLAYER_WINS, table), api(cast.manager)
    settled(cast, BANKER_WINS, table)

    def refused(round_id, cards, reason="Misread"):
        return refusal(manager.post(f"rounds/{round_id}/correct/", {"cards": cards, "reason": reason}))

    for cards in PLAYER_WINS, TIE[:3], [*TIE, "9s"], ["4s", "4d", "4h", "1x"], ["4s", "8d", "5h", "Kc"], []:
        assert refused(round.pk, cards) == "wrong_cards"
    assert (refused(round.pk, "4s 4d"), refused(round.pk, TIE, " ")) == ("invalid", "invalid")
    assert refused(play(cast.player, cast.signature, banker="10").round.pk, TIE) == "wrong_mode"
    assert (refused(in_play(table).pk, TIE), refused(10**30, TIE)) == ("wrong_state", "not_found")
    assert not Approval.objects.exists()

    asked, dealing = ask(cast, round, TIE), closed(cast, "4d", table=table)
    with pytest.raises(Refusal, match="second 4 of diamonds"):
        approvals.approve(cast.finance, asked.pk)
    dealer.undo_card(cast.dealer, dealing.pk, 0)
    clock.advance(-days.ONE_DAY)
    with pytest.raises(Refusal, match="clock is behind"):
        approvals.approve(cast.finance, asked.pk)
    clock.advance(days.ONE_DAY + timedelta(seconds=1))
    approvals.approve(cast.finance, asked.pk)
    dealer.enter_card(cast.dealer, dealing.pk, 0, "Kd")  # The correction put it back.
    with pytest.raises(Refusal, match="second 4 of diamonds"):
        dealer.enter_card(cast.dealer, dealing.pk, 1, "4d")

    approvals.decline(cast.manager, ask(cast, round, ["9s", "4d", "Ks", "4c"]).pk, "My mistake")
    Shoe.objects.filter(table=table).update(position=51)
    with pytest.raises(Refusal, match="more than its 52 cards"):
        ask(cast, round, ["Ts", "Td", "Th", "Tc", "Js", "Jd"])
    assert Correction.objects.count() == 1


def test_real_and_test_money_never_mix(cast):
    tester = cast.new_player("tester", funds="0")
    players.flag_test(cast.manager, tester.pk, "Ours")
    set_balance(cast, tester, 100_00)
    set_balance(cast, cast.player, 100_00)
    for each in tester, cast.player:
        bet(each, cast.studio, banker="100")
    round = settled(cast, PLAYER_WINS)
    players.unflag_test(cast.manager, tester.pk, "Now a customer")
    approvals.approve(cast.finance, players.flag_test(cast.manager, cast.player.pk, "Now ours").pk)

    asked = ask(cast, round, BANKER_WINS)
    with pytest.raises(Refusal, match="player1 bet real money"):
        approvals.approve(cast.finance, asked.pk)
    assert not Correction.objects.exists()
    players.unflag_test(cast.manager, cast.player.pk, "A customer after all")
    approvals.approve(cast.finance, asked.pk)
    assert (balance(tester), balance(cast.player)) == ("0.00", "195.00")
    assert books.reconcile() == []


def test_players_and_the_floor_are_told(cast, mailoutbox):
    User.objects.filter(pk=cast.player.pk).update(email="one@example.com")
    bet(cast.player, cast.studio, banker="100")
    bet(cast.rival, cast.studio, tie="10")
    round = settled(cast, PLAYER_WINS)
    House.objects.update(large_win_threshold=95_00)
    correct(cast, round, BANKER_WINS)
    assert AuditEvent.objects.get(action="large_win").after["returned"] == "195.00"

    told = f"The cards of round {round.pk} at Studio were corrected, which added $195.00 to your balance."
    assert news(cast.player, since=2) == [told]
    assert wallet_news.latest_after({cast.player.pk: 2, cast.rival.pk: 2}) == {cast.player.pk: 3}
    correct(cast, round, TIE)
    sending.send_due()
    first, second = sorted(mailoutbox, key=lambda mail: "took" in mail.body)
    assert (first.to, second.to) == (["one@example.com"], ["one@example.com"])
    assert f"{told}\n\nReason: The video shows other cards\nBefore the correction: Player wins" in first.body
    assert f"/history/{round.pk}/" in first.body
    assert "which took $95.00" in second.body
    correct(cast, round, BANKER_WINS)
    User.objects.filter(pk=cast.player.pk).update(language="zh-hans")
    sending.send_due()
    assert "已更正" in mailoutbox[2].subject

    table = Table.objects.get()
    finished = shared_state.own(cast.player, table)["finished"]
    assert (finished["corrections"], finished["bets"][0]["returned"]) == (3, 195_00)
    verdicts = {
        finished["verdict"],
        shared_state.public(table)["state"]["last"]["verdict"],
        console_state.state(table)["last"]["verdict"],
        scoreboard_state.context(table)["state"]["verdicts"][0],
    }
    assert len(verdicts) == 1
    assert verdicts.pop().startswith("Corrected: Banker wins")
    assert "：牌面已更正" in office(cast.player).get("/wallet/").text
    assert "None of your pay-outs changed." in office(cast.rival).get(f"/history/{round.pk}/").text
