"""Paying, approving and handing over in the back office, when someone else may get there first."""

import pytest
from django.db import IntegrityError, transaction

from accounts import cashier
from accounts.cashier import thresholds
from accounts.controls import approvals
from accounts.identity import players
from accounts.models import Approval, AuditEvent, CashMovement, Entry, Handover
from casino.books import reconcile
from tests.support.admin import form_values, office, submit
from tests.support.races import race

QUEUE = "/admin/accounts/cashmovement/queue/"


def page(record, action):
    return f"/admin/accounts/{record._meta.model_name}/{record.pk}/{action}/"


@pytest.fixture
def large(cast):
    """A withdrawal of 600.00 that waits for a second person."""
    cash = cashier.request_withdrawal(cast.player, 600_00)
    thresholds.change(cast.finance, 500_00, 10_000_00, "Policy")
    return cashier.pay(cast.cashier, cash.pk, "Desk 1")


@pytest.mark.parametrize(
    ("first", "said"),
    [
        (lambda cast, pk: cashier.pay(cast.admin, pk, "Desk 2"), "already paid by admin at"),
        (lambda cast, pk: cashier.cancel_withdrawal(cast.player, pk), "already cancelled by player1 at"),
        (lambda cast, pk: cashier.decline(cast.admin, pk, "No papers"), "Reason: No papers."),
    ],
)
def test_pay_refuses_a_decided_withdrawal_as_its_page_opens(cast, first, said):
    cash, desk = cashier.request_withdrawal(cast.player, 10_00), office(cast.cashier)
    old = form_values(desk.get(page(cash, "pay"))) | {"reference": "Desk 1"}
    first(cast, cash.pk)
    for answer in (desk.get(page(cash, "pay")), desk.post(page(cash, "pay"), old)):
        assert said in answer.text
        assert "Hand over nothing." in answer.text
        assert "is held" not in answer.text
        assert "reference" not in form_values(answer)


def test_pay_pressed_twice_gives_its_answer_again(cast):
    cash, desk = cashier.request_withdrawal(cast.player, 10_00), office(cast.cashier)
    values = form_values(desk.get(page(cash, "pay"))) | {"reference": "Desk 1"}
    for _ in range(2):
        assert "$10.00 paid to player1" in desk.post(page(cash, "pay"), values, follow=True).text


def test_a_test_players_withdrawal_is_marked_before_and_after(cast):
    robot, desk = cast.new_player("robot", "0"), office(cast.cashier)
    players.flag_test(cast.manager, robot.pk, "Ours")
    cashier.deposit(cast.cashier, robot.pk, 10_00, "Test funds", "T1")
    url = page(cashier.request_withdrawal(robot, 10_00), "pay")
    assert "Test: no real money" in desk.get(QUEUE).text
    assert '<p class="caution">This is a test player: take and pay no real money.' in desk.get(url).text
    assert "pay no real money" in desk.get(submit(desk, url, reference="T2").url).text


@pytest.mark.parametrize("mine", ["approve", "decline"])
@pytest.mark.parametrize("theirs", ["approve", "decline"])
def test_someone_elses_decision_is_not_reported_as_mine(cast, large, theirs, mine):
    approval, client = Approval.objects.get(), office(cast.manager)
    old = form_values(client.get(page(approval, mine))) | ({"reason": "Mine"} if mine == "decline" else {})
    submit(office(cast.finance), page(approval, theirs), reason="Theirs")

    answer = client.post(page(approval, mine), old)

    assert f"already {theirs}d by finance at" in answer.text
    assert (": Theirs" in answer.text) == (theirs == "decline")
    assert ("Your reason was not recorded: “Mine”" in answer.text) == (mine == "decline")


def test_the_api_answers_a_repeat_with_the_first_decision(cast, api, large):
    for staff in (cast.finance, cast.finance, cast.manager):
        answer = api(staff).post(
            f"approvals/{Approval.objects.get().pk}/decline/", {"reason": f"Says {staff}"}
        )
        assert answer.status_code == 200
        assert answer.json().items() >= {"decided_by": "finance", "decision_note": "Says finance"}.items()


def test_the_second_person_sees_the_player_and_what_will_change(cast):
    cash = cashier.adjust(cast.cashier, cast.player.pk, -30_00, "Paid twice", "A7")
    players.block(cast.manager, cast.player.pk, "Under review")
    for action in ("change", "approve", "decline"):
        text = office(cast.finance).get(page(Approval.objects.get(), action)).text
        for shown in (
            page(cash, "change"),
            "$30.00 is taken from",
            "$1,000.00",
            ">-$30.00<",
            "$970.00",
            "blocked: Under review",
        ):
            assert shown in text


def test_an_approved_withdrawal_stays_in_view_until_it_is_handed_over(cast, large):
    desk, url = office(cast.cashier), page(large, "hand_over")
    assert "has not been approved" in desk.get(url).text
    assert "already waits for a second person" in desk.get(page(large, "pay")).text
    approvals.approve(cast.finance, Approval.objects.get().pk)
    books = list(CashMovement.objects.values()), Entry.objects.count()
    assert CashMovement.objects.get(pk=large.pk).status == "done"
    assert url in desk.get(QUEUE).text
    assert "To hand over" in desk.get("/admin/").text
    old = form_values(office(cast.admin).get(url))

    assert "$600.00 handed over to player1" in desk.get(submit(desk, url).url).text

    assert str(large) not in desk.get(QUEUE).text
    assert "To hand over" not in desk.get("/admin/").text
    assert "already handed over by cashier" in office(cast.admin).post(url, old).text
    assert AuditEvent.objects.get(action="withdrawal_handed_over").actor == cast.cashier
    assert (list(CashMovement.objects.values()), Entry.objects.count()) == books
    assert reconcile() == []
    with pytest.raises(IntegrityError), transaction.atomic():
        Handover.objects.update(done_at=None)


def test_a_paid_withdrawal_with_no_handover_record_is_finished(cast):
    cash = cashier.pay(cast.cashier, cashier.request_withdrawal(cast.player, 10_00).pk, "Desk 1")
    assert str(cash) not in office(cast.cashier).get(QUEUE).text
    assert "already paid" in submit(office(cast.cashier), page(cash, "hand_over")).text


@pytest.mark.django_db(transaction=True)
def test_only_one_of_two_cashiers_hands_over(cast, large):
    approvals.approve(cast.finance, Approval.objects.get().pk)
    outcomes = race(
        *(lambda staff=staff: cashier.hand_over(staff, large.pk) for staff in (cast.cashier, cast.admin))
    )
    assert set(outcomes) == {large, "wrong_state"}
