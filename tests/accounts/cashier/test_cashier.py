"""Deposits, withdrawals, adjustments and the thresholds."""

import pytest
from django.urls import reverse

from accounts import cashier
from accounts.calendar import days
from accounts.cashier import thresholds
from accounts.controls import approvals
from accounts.core import money
from accounts.core.refusals import Refusal
from accounts.models import Approval, AuditEvent, CashMovement, House
from casino import books
from tests.support.admin import form_values, office, submit
from tests.support.api import refusal
from tests.support.cast import balance, play_to
from tests.support.recall import void

THRESHOLD = 10_000_00
QUEUE = "/admin/accounts/cashmovement/queue/"


def refused(action, *args):
    with pytest.raises(Refusal) as caught:
        action(*args)
    return caught.value.code


def waiting():
    return Approval.objects.get(status="pending").pk


def real_line():
    assert books.reconcile() == []
    return books.figures(days.enter().day).real


def test_a_deposit_above_the_threshold_waits_for_someone_else(cast):
    cashier.deposit(
        cast.admin, cast.player.pk, THRESHOLD - 1000_00, "Cash", "R1"
    )  # The opening funds count too.
    cashier.deposit(cast.admin, cast.player.pk, THRESHOLD + 1, "Cash", "R2")
    approval = waiting()
    assert refused(approvals.approve, cast.admin, approval) == "own_request"
    assert refused(approvals.approve, cast.cashier, approval) == "forbidden"
    assert balance(cast.player) == "10000.00"
    for _ in range(2):
        approvals.approve(cast.manager, approval)
    assert balance(cast.player) == "20000.01"
    assert real_line().deposits == 20_000_01


def test_even_a_cent_of_adjustment_needs_two_people_and_is_audited(cast):
    cashier.adjust(cast.cashier, cast.player.pk, 5, "Goodwill", "T1")
    approvals.decline(cast.finance, waiting(), "No ticket")
    cashier.adjust(cast.admin, cast.player.pk, -1, "Paid twice", "T2")
    assert refused(approvals.approve, cast.admin, waiting()) == "own_request"
    assert balance(cast.player) == "1000.00"
    approvals.approve(cast.finance, waiting())
    event = AuditEvent.objects.get(action="adjustment_done")
    assert (event.reason, event.before["balance"], event.after["balance"]) == (
        "Paid twice",
        "1000.00",
        "999.99",
    )
    assert CashMovement.objects.get(reference="T1").decision_note == "No ticket"
    assert real_line().adjustments == -1


def test_an_adjustment_never_overdraws_and_can_still_be_declined(cast):
    assert (
        refused(cashier.adjust, cast.cashier, cast.player.pk, -1000_01, "Fee", "T1") == "insufficient_funds"
    )
    cash = cashier.adjust(cast.cashier, cast.player.pk, -1000_00, "Fee", "T1")
    approval = waiting()
    cashier.request_withdrawal(cast.player, 1)
    assert refused(approvals.approve, cast.manager, approval) == "insufficient_funds"
    cashier.decline(cast.cashier, cash.pk, "Too late")
    assert refused(approvals.approve, cast.manager, approval) == "wrong_state"
    assert balance(cast.player) == "999.99"


def test_one_receipt_is_entered_once_unless_it_was_declined(cast):
    for action in (cashier.deposit, cashier.adjust):
        cash = action(cast.cashier, cast.player.pk, 5_00, "Cash", "R 1")
        assert refused(action, cast.admin, cast.player.pk, 5_00, "Counter", " r  1") == "wrong_state"
    cashier.decline(cast.cashier, cash.pk, "Wrong reason")
    assert cashier.adjust(cast.cashier, cast.player.pk, 5_00, "Goodwill", "R 1").status == "pending"
    assert balance(cast.player) == "1005.00"


def test_bad_requests_leave_no_trace(cast):
    player, teller = cast.player, cast.cashier
    for code, *call in [
        ("invalid_amount", cashier.deposit, teller, player.pk, -1, "Cash", "R"),
        ("invalid_amount", cashier.deposit, teller, player.pk, money.MAX_AMOUNT + 1, "Cash", "R"),
        ("invalid_amount", cashier.adjust, teller, player.pk, 0, "Cash", "R"),
        ("invalid", cashier.adjust, teller, player.pk, 1, " ", "R"),
        ("invalid", cashier.adjust, teller, player.pk, 1, "Cash", " "),
        ("invalid", cashier.deposit, teller, player.pk, 1, "Cash", "R" * 101),
        ("forbidden", cashier.deposit, teller, teller.pk, 1, "Cash", "R"),
        ("forbidden", cashier.adjust, cast.manager, player.pk, 1, "Cash", "R"),
        ("forbidden", cashier.request_withdrawal, teller, 1),
        ("insufficient_funds", cashier.request_withdrawal, player, 1000_01),
        ("not_found", cashier.pay, teller, CashMovement.objects.get().pk, "R"),
    ]:
        assert refused(*call) == code, call
    assert (CashMovement.objects.count(), balance(player)) == (1, "1000.00")


def test_a_withdrawal_is_held_until_it_ends_and_ends_only_once(cast):
    player, teller = cast.player, cast.cashier
    paid, declined, cancelled = (cashier.request_withdrawal(player, n).pk for n in (100_00, 20_00, 3_00))
    assert (balance(player), real_line().closing.held_withdrawals) == ("877.00", 123_00)
    assert refused(cashier.cancel_withdrawal, cast.rival, cancelled) == "not_found"
    cashier.pay(teller, paid, "Bank 1")
    cashier.decline(teller, declined, "No account")
    cashier.cancel_withdrawal(player, cancelled)
    for pk in (paid, declined, cancelled):
        assert refused(cashier.pay, teller, pk, "Bank 2") == "wrong_state"
        assert refused(cashier.decline, teller, pk, "Again") == "wrong_state"
        assert refused(cashier.cancel_withdrawal, player, pk) == "wrong_state"
    line = real_line()
    assert (balance(player), line.paid_withdrawals, line.closing.held_withdrawals) == ("900.00", 100_00, 0)


def test_a_large_withdrawal_stays_held_until_approved_and_can_be_cancelled_meanwhile(cast):
    cashier.deposit(cast.cashier, cast.player.pk, 1, "Cash", "R1")
    thresholds.change(cast.finance, 1000_00, THRESHOLD, "Tighter")
    first = cashier.request_withdrawal(cast.player, 1000_01)
    assert "hand over nothing" in office(cast.cashier).get(QUEUE.replace("queue", f"{first.pk}/pay")).text
    assert cashier.pay(cast.cashier, first.pk, "Bank 1").status == "pending"
    assert refused(cashier.pay, cast.admin, first.pk, "Bank 2") == "wrong_state"
    approval = waiting()
    cashier.cancel_withdrawal(cast.player, first.pk)
    assert refused(approvals.approve, cast.manager, approval) == "wrong_state"
    cashier.pay(cast.cashier, cashier.request_withdrawal(cast.player, 1000_01).pk, "Bank 3")
    approvals.approve(cast.manager, waiting())
    assert (balance(cast.player), real_line().paid_withdrawals) == ("0.00", 1000_01)


def test_a_debt_from_a_void_holds_up_withdrawals(cast):
    round = play_to("banker", cast.player, cast.signature, banker="100").round
    cash = cashier.request_withdrawal(cast.player, 1095_00)
    void(cast, round, "Misdeal")
    assert balance(cast.player) == "-95.00"
    assert refused(cashier.pay, cast.cashier, cash.pk, "Bank 1") == "insufficient_funds"
    assert refused(cashier.request_withdrawal, cast.player, 1) == "insufficient_funds"
    cashier.decline(cast.cashier, cash.pk, "Round voided")
    assert (balance(cast.player), real_line().house_win) == ("1000.00", 0)


def test_withdrawing_by_api(cast, api):
    caller = api(cast.player)
    first, again = (caller.post("withdrawals/", {"amount": "40.00"}, key="k") for _ in range(2))
    assert (first.status_code, first.json()["status"], again.json()) == (201, "pending", first.json())
    assert balance(cast.player) == "960.00"
    for amount in (40, "0", "-1", "0.001", None):
        assert refusal(caller.post("withdrawals/", {"amount": amount})) in ("invalid", "invalid_amount")
    assert refusal(caller.post("withdrawals/", {"amount": "1"}, key="")) == "key_required"
    assert refusal(caller.post(f"withdrawals/{10**30}/cancel/")) == "not_found"
    cancel = f"withdrawals/{first.json()['id']}/cancel/"
    assert refusal(api(cast.rival).post(cancel)) == "not_found"
    assert [caller.post(cancel, key="c").json()["status"] for _ in range(2)] == ["cancelled"] * 2
    cashier.pay(cast.cashier, caller.post("withdrawals/", {"amount": "5"}).json()["id"], "Bank 1")
    rows = caller.get("withdrawals/").json()["results"]
    assert [(row["amount"], row["status"], row["reference"]) for row in rows] == [
        ("5.00", "paid", "Bank 1"),
        ("40.00", "cancelled", ""),
    ]
    assert api(cast.rival).get("withdrawals/").json()["results"] == []


def test_withdrawing_on_the_wallet_page(cast):
    client, ask = office(cast.player), reverse("withdraw")
    values = form_values(client.get("/wallet/")) | {"amount": "$40"}
    assert "the balance is $1,000.00" in client.post(ask, values | {"amount": "2000"}, follow=True).text
    for _ in range(2):
        assert "$40.00 is held for you" in client.post(ask, values, follow=True).text
    assert "out of date" in client.post(ask, values | {"amount": "1"}, follow=True).text
    assert balance(cast.player) == "960.00"
    cancel = reverse("cancel_withdrawal", args=[cashier.withdrawals_of(cast.player).get().pk])
    assert "$40.00 is back" in client.post(cancel, {"key": "c"}, follow=True).text
    assert "already cancelled" in client.post(cancel, {"key": "d"}, follow=True).text
    assert balance(cast.player) == "1000.00"


def test_the_queue_offers_each_role_its_own_step(cast):
    cash = cashier.request_withdrawal(cast.player, 5_00)
    cashier.adjust(cast.cashier, cast.player.pk, 1, "Goodwill", "T1")
    pay, review = f"/cashmovement/{cash.pk}/pay/", f"/approval/{waiting()}/change/"
    pages = [office(user).get(QUEUE).text for user in (cast.cashier, cast.manager, cast.auditor)]
    assert [(pay in page, review in page) for page in pages] == [(True, False), (False, True), (False, False)]


def test_thresholds_are_changed_with_a_reason_but_not_raised_by_whoever_handles_cash(cast):
    url, finance = "/admin/accounts/house/1/thresholds/", office(cast.finance)
    assert "already in force" in submit(finance, url, reason="None").text
    assert "Give an amount from" in submit(finance, url, approval_threshold="-1", reason="Policy").text
    assert submit(finance, url, approval_threshold="0", reason="Policy").status_code == 302
    event = AuditEvent.objects.get(action="thresholds_changed")
    assert [side["approval_threshold"] for side in (event.before, event.after)] == ["10000.00", "0.00"]
    assert refused(thresholds.change, cast.admin, 1, THRESHOLD, "Mine") == "forbidden"
    assert refused(thresholds.change, cast.cashier, 0, 1, "Mine") == "forbidden"
    assert House.objects.get().approval_threshold == 0
