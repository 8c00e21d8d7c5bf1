"""A drawer follows the notes, whenever and by whomever their movements are decided."""

import pytest
from django.db import IntegrityError, transaction

from accounts import cashier
from accounts.calendar import days
from accounts.cashier import drawers, thresholds
from accounts.controls import approvals
from accounts.core.refusals import Refusal
from accounts.identity import players
from accounts.models import AuditEvent, CashMovement, Drawer, DrawerCount, DrawerEntry
from casino import books


def refused(action, *args):
    with pytest.raises(Refusal) as caught:
        action(*args)
    return caught.value.code


def test_cash_is_in_the_drawer_of_whoever_held_it_when_it_changed_hands(cast, clock):
    player, robot, early, late = cast.player, cast.new_player("robot", "0"), cast.cashier, cast.admin
    players.flag_test(cast.manager, robot.pk, "Ours")
    thresholds.change(cast.finance, 1100_00, 1, "A small house")
    loose = cashier.deposit(early, player.pk, 1_00, "Desk", "No drawer yet", "cash")
    first = drawers.open_drawer(early, 500_00)
    cashier.deposit(early, player.pk, 90_00, "Desk", "R1", "cash")
    cashier.deposit(early, player.pk, 2_00, "Desk", "R2", "card")
    cashier.deposit(early, player.pk, 3_00, "Desk", "R3")
    cashier.deposit(early, robot.pk, 4_00, "Desk", "R4", "cash")
    accepted = cashier.deposit(early, player.pk, 2000_00, "Desk", "R5", "cash")
    unwanted = cashier.deposit(early, player.pk, 300_00, "Desk", "R6", "cash")
    cashier.pay(early, cashier.request_withdrawal(player, 40_00).pk, "W1", "cash")
    cashier.pay_out(early, player.pk, 10_00, "Desk", "W2", "cash")
    thresholds.change(cast.finance, 100_00, 1, "Smaller")
    large = cashier.pay_out(early, player.pk, 700_00, "Desk", "W3", "cash")
    count = drawers.close(early, first.pk, 2835_00, "A note is missing")
    assert (count.expected, count.difference) == (2840_00, -5_00)

    clock.set(days.end_of(days.today()))
    second = drawers.open_drawer(late, 1000_00)
    for cash in (accepted, large):
        approvals.approve(cast.manager, approvals.pending("cash", cash.pk).pk)
    approvals.decline(cast.manager, approvals.pending("cash", unwanted.pk).pk, "No source of funds")
    assert drawers.expected_in(second) == 1000_00
    for cash in (large, unwanted):
        cashier.hand_over(late, cash.pk)
        assert refused(cashier.hand_over, early, cash.pk) == "wrong_state"
    drawers.fill(cast.manager, second.pk, 50_00, "Coins")
    drawers.return_to_vault(cast.finance, second.pk, 20_00, "Torn note")

    assert (drawers.expected_in(first), drawers.expected_in(second)) == (2840_00, 30_00)
    assert list(CashMovement.objects.filter(drawers.in_no_drawer())) == [loose]
    assert AuditEvent.objects.get(action="drawer_closed").after["difference"] == "-5.00"
    assert books.reconcile() == []


def test_who_may_do_what_to_a_drawer_and_only_once(cast):
    owner, manager = cast.admin, cast.manager
    pk = drawers.open_drawer(owner, 100_00).pk
    for code, *call in [
        ("wrong_state", drawers.open_drawer, owner, 1),
        ("invalid_amount", drawers.open_drawer, cast.cashier, -1),
        ("forbidden", drawers.open_drawer, manager, 1),
        ("forbidden", drawers.close, cast.cashier, pk, 1),
        ("invalid_amount", drawers.close, owner, pk, -1),
        ("not_found", drawers.close, owner, pk + 1, 1),
        ("own_request", drawers.return_to_vault, owner, pk, 1, "Mine"),
        ("insufficient_funds", drawers.return_to_vault, manager, pk, 100_01, "All"),
        ("wrong_state", drawers.sign_off, manager, pk, "Early"),
    ]:
        assert refused(*call) == code, call
    entry = drawers.fill(manager, pk, 1, "A cent")
    drawers.close(manager, pk, 0)
    assert refused(drawers.close, owner, pk, 100_01) == "wrong_state"
    assert refused(drawers.fill, manager, pk, 1, "Late") == "wrong_state"
    assert refused(drawers.sign_off, owner, pk, "Mine") == "own_request"
    drawers.sign_off(cast.finance, pk, "Found in the safe")
    assert refused(drawers.sign_off, manager, pk, "Again") == "wrong_state"

    again = drawers.open_drawer(owner, 0)
    again.pk = entry.pk = None
    cashier.deposit(owner, cast.player.pk, 20_000_00, "Desk", "R1", "cash")
    for tamper in (
        again.save,
        entry.save,
        lambda: DrawerCount.objects.update(counted=100_01),
        lambda: DrawerEntry.objects.update(amount=2),
        lambda: Drawer.objects.update(opening_float=0),
        lambda: CashMovement.objects.filter(status="pending").update(tender="bank"),
    ):
        with pytest.raises(IntegrityError), transaction.atomic():
            tamper()
