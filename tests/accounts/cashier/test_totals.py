"""The approval threshold holds for a player's total in the gaming day."""

import pytest

from accounts import cashier
from accounts.calendar import days
from accounts.cashier import thresholds, totals
from accounts.controls import admission, approvals
from accounts.core.refusals import Refusal
from accounts.models import CashMovement, Wallet
from casino import books
from tests.support.api import refusal
from tests.support.cast import balance


def total(player, kind):
    return tuple(totals.of(Wallet.objects.get(pk=player.pk), kind, days.today()))


def approve(cast, cash):
    approvals.approve(cast.manager, approvals.pending("cash", cash.pk).pk)


def test_deposits_add_up_over_cashiers_and_tenders_until_the_day_ends(cast, clock):
    player = cast.new_player("saver", "0")
    cashier.deposit(cast.cashier, player.pk, 6000_00, "Desk", "R1", "cash")
    over = cashier.deposit(cast.admin, player.pk, 4000_01, "Desk", "R2", "card")
    assert "making $10,000.01 in the day" in approvals.pending("cash", over.pk).summary
    small = cashier.deposit(cast.cashier, player.pk, 1, "Desk", "R3")
    assert total(player, "deposit") == (6000_00, 4000_02)
    for cash in (over, small):
        cashier.decline(cast.cashier, cash.pk, "Changed their mind")
    assert cashier.deposit(cast.cashier, player.pk, 4000_00, "Desk", "R4").status == "done"
    assert cashier.pay_out(cast.cashier, player.pk, 9000_00, "Desk", "W1").status == "done"
    late = cashier.deposit(cast.cashier, player.pk, 5_00, "Desk", "R5")

    clock.set(days.end_of(days.today()))
    approve(cast, late)
    assert cashier.deposit(cast.cashier, player.pk, 10_000_00, "Desk", "R6").status == "done"
    assert books.reconcile() == []


def test_withdrawals_count_when_staff_take_a_step_to_pay_them(cast, clock):
    player, teller = cast.player, cast.cashier
    thresholds.change(cast.finance, 100_00, 1, "A small house")
    first, second = (cashier.request_withdrawal(player, 60_00) for _ in range(2))
    clock.set(days.end_of(days.today()))
    assert cashier.pay(teller, first.pk, "W1", "bank").status == "done"
    assert cashier.pay(cast.admin, second.pk, "W2", "cash").status == "pending"
    third = cashier.pay_out(teller, player.pk, 1_00, "Desk", "W3", "cash")
    assert (total(player, "withdrawal"), balance(player)) == ((60_00, 61_00), "879.00")
    cashier.cancel_withdrawal(player, third.pk)

    for step in (lambda: approve(cast, second), lambda: cashier.hand_over(teller, second.pk)):
        clock.set(days.end_of(days.today()))
        assert total(player, "withdrawal") == (0, 0)
        step()
        assert total(player, "withdrawal") == (60_00, 0)
    paid = CashMovement.objects.filter(kind="withdrawal", status="done").order_by("pk")
    assert [(cash.tender, cash.cashier) for cash in paid] == [("bank", teller), ("cash", cast.admin)]
    assert books.reconcile() == []


def test_a_refused_pay_out_leaves_no_trace_and_verification_guards_every_way_out(cast):
    player, teller = cast.player, cast.cashier
    thresholds.change(cast.finance, 100_00, 1, "A small house")
    asked = cashier.request_withdrawal(player, 1_00)
    large = cashier.pay_out(teller, player.pk, 200_00, "Desk", "W1", "cash")

    def code(action, *args):
        with pytest.raises(Refusal) as caught:
            action(*args)
        return caught.value.code

    assert code(cashier.pay_out, teller, player.pk, 799_01, "Desk", "W2") == "insufficient_funds"
    assert code(cashier.pay_out, cast.admin, player.pk, 200_00, "Desk", "w1") == "wrong_state"
    assert code(cashier.pay_out, teller, player.pk, 1, "Desk", "W2", "gold") == "invalid"
    assert code(cashier.pay_out, cast.manager, player.pk, 1, "Desk", "W2") == "forbidden"
    admission.change(cast.manager, sign_up_open=True, verify_withdrawals=True, reason="Policy")
    assert {
        code(cashier.request_withdrawal, player, 1),
        code(cashier.pay_out, teller, player.pk, 1, "Desk", "W2"),
        code(cashier.pay, teller, asked.pk, "W2"),
        code(approve, cast, large),
    } == {"not_verified"}
    assert (CashMovement.objects.count(), balance(player)) == (3, "799.00")


def test_depositing_by_api(cast, api):
    desk, url = api(cast.cashier), f"players/{cast.player.username.upper()}/deposits/"
    body = {"amount": "9000.00", "tender": "bank", "reference": "R-1"}
    first, again = (desk.post(url, body, key="k") for _ in range(2))
    assert (first.status_code, again.json()) == (201, first.json())
    assert first.json().items() >= {"status": "done", "day_total": "10000.00", "warnings": []}.items()
    over = desk.post(url, {"amount": "0.01", "tender": "cash", "reference": "r-1"})
    assert (over.status_code, over.json()["status"]) == (201, "pending")
    assert over.json()["warnings"] == ["reference_reused", "no_drawer"]
    assert refusal(desk.post(url, body)) == "wrong_state"
    for wrong in ({"tender": "gold"}, {"tender": ""}, {"reference": " "}, {"amount": "-1"}, {"amount": 5}):
        assert refusal(desk.post(url, body | wrong)) in ("invalid", "invalid_amount")
    for name in ("nobody", "cashier", "a%00"):
        assert refusal(desk.post(f"players/{name}/deposits/", body)) == "not_found"
    assert refusal(api(cast.player).post("players/nobody/deposits/", body)) == "forbidden"
    assert balance(cast.player) == "10000.00"
