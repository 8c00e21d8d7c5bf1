"""Two cashiers with one player, and a count that meets a deposit."""

import threading
from functools import partial

import pytest

from accounts import cashier, ledger
from accounts.cashier import drawers, totals
from accounts.models import Drawer, Wallet
from tests.support.races import race

pytestmark = pytest.mark.django_db(transaction=True)


def two_deposits(cast, patient):
    take = [
        partial(cashier.deposit, staff, cast.player.pk, 6000_00, "Desk", f"By {staff}")
        for staff in (cast.cashier, cast.admin)
    ]
    return sorted(cash.status for cash in race(*map(patient, take)))


def test_two_cashiers_cannot_both_stay_under_the_threshold(cast, patient):
    assert two_deposits(cast, patient) == ["done", "pending"]


def test_they_would_if_the_total_were_read_outside_the_lock(cast, patient, monkeypatch):
    """The control. The lock is taken late, since with none at all the ledger itself refuses the entries."""
    lock, read, both_have_read = ledger.lock, totals.of, threading.Barrier(2)
    assert cast.player

    def read_then_lock(wallet, *args):
        total = read(wallet, *args)
        both_have_read.wait(timeout=30)
        locked = lock(wallet.pk)
        wallet.balance, wallet.last_sequence = locked.balance, locked.last_sequence
        return total

    monkeypatch.setattr(ledger, "lock", lambda pk: Wallet.objects.get(pk=pk))
    monkeypatch.setattr(totals, "of", read_then_lock)
    assert two_deposits(cast, patient) == ["done", "done"]


def test_a_drawer_opens_and_closes_once_and_its_count_misses_no_entry(cast, patient):
    teller, player, manager = cast.cashier, cast.player, cast.manager
    for turn in range(3):
        assert race(*[patient(partial(drawers.open_drawer, teller, 0))] * 2).count("wrong_state") == 1
        pk = Drawer.objects.last().pk
        results = race(
            patient(partial(cashier.deposit, teller, player.pk, 5_00, "Desk", f"R{turn}", "cash")),
            *(patient(partial(drawers.close, staff, pk, 0)) for staff in (teller, manager)),
        )
        drawer = Drawer.objects.get(pk=pk)
        assert (results[0].status, results.count("wrong_state")) == ("done", 1)
        assert drawer.count.expected == drawers.expected_in(drawer)
