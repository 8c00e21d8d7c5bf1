from datetime import timedelta

import pytest

from accounts.calendar import days
from accounts.controls import approvals
from accounts.core.refusals import Refusal
from accounts.models import Approval, AuditEvent, Entry
from baccarat import shoes
from baccarat.models import Round, Session
from baccarat.play import voiding
from casino import books
from tests.support.api import refusal
from tests.support.cast import balance, play, play_to
from tests.support.floor import bet, in_play, step


def void_with_approval(cast, round):
    _, approval = voiding.void(cast.manager, round.pk, "Malfunction")
    approvals.approve(cast.finance, approval.pk)
    return Round.objects.get(pk=round.pk)


def test_a_manager_alone_voids_an_open_round_and_its_cards_come_next(cast):
    table = cast.main_floor
    round = bet(cast.player, table, player="10.00").round
    due = shoes.next_coup(round.shoe)
    assert voiding.void(cast.manager, round.pk, "Wrong limits")[1] is None
    assert balance(cast.player) == "1000.00"
    assert shoes.next_coup(in_play(table).shoe) == due
    assert books.reconcile() == []


def test_a_promoted_dealer_voids_an_open_round_without_approving_their_own_request(cast):
    round = bet(cast.player, cast.studio, player="10.00").round
    voiding.void(cast.dealer, round.pk, "Wrong limits")
    cast.dealer.role = "manager"
    cast.dealer.save()
    voiding.void(cast.dealer, round.pk, "Wrong limits")
    assert (balance(cast.player), Approval.objects.get().status) == ("1000.00", "declined")


def test_a_closed_round_needs_two_people_and_its_cards_stay_used(cast):
    table = cast.main_floor
    bet(cast.player, table, player="10.00")
    round = step(table)
    due, position = shoes.next_coup(round.shoe).cards, round.shoe.position
    assert tuple(void_with_approval(cast, round).cards.split()) == due
    assert (balance(cast.player), in_play(table).shoe.position) == ("1000.00", position + len(due))
    assert books.reconcile() == []


def test_a_void_is_dated_today_and_can_leave_a_wallet_negative(cast, clock):
    player = cast.new_player("spender", "100.00")
    won = play_to("player", player, cast.signature, player="100.00").round
    play_to("banker", player, cast.signature, player="200.00")
    clock.advance(timedelta(days=1))
    void_with_approval(cast, won)
    reversals = Entry.objects.filter(kind="reversal").order_by("sequence")
    assert [(entry.amount, entry.gaming_day) for entry in reversals] == [
        (10000, days.today()),
        (-20000, days.today()),
    ]
    assert (balance(player), Session.objects.get().net) == ("-100.00", -20000)
    with pytest.raises(Refusal, match="the balance is -"):
        play(player, cast.signature, player="1.00")
    assert books.reconcile() == []


def test_a_void_leaves_the_boards(cast, api):
    rounds = [play(cast.player, cast.super_six, player="1.00").round for _ in range(3)]
    assert api(cast.player).get("tables/super-six/").json()["tallies"]["rounds"] == 3
    void_with_approval(cast, rounds[1])
    assert api(cast.player).get("tables/super-six/").json()["tallies"]["rounds"] == 2


def test_asking_and_approving_through_the_api_twice_changes_nothing(cast, api):
    round = play_to("player", cast.player, cast.signature, player="10.00").round
    manager, path, body = api(cast.manager), f"rounds/{round.pk}/void/", {"reason": "Disputed"}
    for outsider in (cast.player, cast.dealer, cast.finance, cast.auditor):
        assert refusal(api(outsider).post(path, body)) == "forbidden"
    assert refusal(manager.post(path, {"reason": " "})) == "invalid"
    asked = manager.post(path, body)
    assert (asked.status_code, balance(cast.player)) == (202, "1010.00")
    assert manager.post(path, body).json()["approval"] == asked.json()["approval"]
    assert [line["reason"] for line in api(cast.finance).get("approvals/").json()["results"]] == ["Disputed"]
    approve = f"approvals/{asked.json()['approval']}/approve/"
    assert refusal(manager.post(approve)) == "own_request"
    assert refusal(api(cast.cashier).post(approve)) == "forbidden"
    for _ in range(2):
        assert api(cast.second_manager).post(approve).json()["status"] == "approved"
        assert manager.post(path, body).json()["status"] == "void"
    assert balance(cast.player) == "1000.00"
    event = AuditEvent.objects.get(action="round_voided")
    assert (event.actor, event.reason, event.after["approved_by"]) == (cast.manager, "Disputed", "manager2")


def test_a_declined_void_changes_nothing_and_cannot_be_approved(cast, api):
    round = play_to("player", cast.player, cast.signature, player="10.00").round
    _, approval = voiding.void(cast.manager, round.pk, "Disputed")
    finance = api(cast.finance)
    assert finance.post(f"approvals/{approval.pk}/decline/", {"reason": "Cards are right"}).status_code == 200
    assert refusal(finance.post(f"approvals/{approval.pk}/approve/")) == "wrong_state"
    assert (balance(cast.player), Approval.objects.get().status) == ("1010.00", "declined")
