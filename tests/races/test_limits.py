import threading
from functools import partial

import pytest

from accounts import cashier, ledger, protection
from accounts.models import Entry, Wallet
from accounts.protection import limits
from baccarat.models import Bet
from baccarat.play import shared
from casino import books
from tests.support.cast import balance, play, shuffling, slip
from tests.support.floor import in_play
from tests.support.races import race

pytestmark = pytest.mark.django_db(transaction=True)


def race_bets(cast, patient, name, *, per_table):
    """Bets of 10.00 at four tables, against a limit of 35.00. The private ones lose and the rest stay open."""
    player, private = cast.player, [cast.signature, cast.new_table("salon", cast.signature.rule_set.terms)]
    limits.choose(player, {name: 35_00})
    bets = [partial(play, player, table, banker="10") for table in private]
    for table in (cast.main_floor, cast.studio):
        bets.append(partial(shared.place, player, in_play(table).pk, slip(banker="10")))
    with shuffling(lambda coup: coup.score.winner == "player", cast.signature):
        return race(*map(patient, bets * per_table))


@pytest.mark.parametrize("name", ["daily_wager", "weekly_loss"])
def test_twenty_bets_at_four_tables_cannot_pass_a_limit(cast, patient, name):
    outcomes = race_bets(cast, patient, name, per_table=5)
    assert outcomes.count("limit_reached") == 17
    assert (Bet.objects.count(), balance(cast.player)) == (3, "970.00")
    assert books.reconcile() == []


@pytest.mark.parametrize("name", ["daily_wager", "weekly_loss"])
def test_they_would_pass_it_if_the_check_were_outside_the_lock(cast, patient, monkeypatch, name):
    """The control. The lock is taken late, since with none at all the ledger itself refuses the entries."""
    lock, check, all_checked = ledger.lock, protection.require_room_for_stake, threading.Barrier(4)

    def check_then_lock(wallet, *args):
        check(wallet, *args)
        all_checked.wait(timeout=30)
        locked = lock(wallet.pk)
        wallet.balance, wallet.last_sequence = locked.balance, locked.last_sequence

    monkeypatch.setattr(ledger, "lock_all", lambda player_ids, **_: Wallet.objects.in_bulk(player_ids))
    monkeypatch.setattr(protection, "require_room_for_stake", check_then_lock)
    assert "limit_reached" not in race_bets(cast, patient, name, per_table=1)
    assert balance(cast.player) == "960.00"


def test_racing_deposits_cannot_pass_a_limit(cast, patient):
    player, teller = cast.new_player("saver", funds="0"), cast.cashier
    limits.choose(player, {"monthly_deposit": 35_00})
    deposits = [partial(cashier.deposit, teller, player.pk, 10_00, "Cash", f"R{n}") for n in range(10)]
    assert race(*map(patient, deposits)).count("limit_reached") == 7
    assert (Entry.objects.count(), balance(player)) == (3, "30.00")
