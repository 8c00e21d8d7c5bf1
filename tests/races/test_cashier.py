from functools import partial

import pytest

from accounts import cashier
from accounts.cashier import thresholds
from accounts.controls import approvals
from accounts.core.refusals import Code
from accounts.identity import players
from accounts.models import Approval, Entry
from casino import books
from tests.support import floor
from tests.support.cast import balance
from tests.support.races import race

pytestmark = pytest.mark.django_db(transaction=True)

TRIES = 5


def winners(results):
    return [result for result in results if not isinstance(result, Code)]


def test_a_withdrawal_is_paid_or_returned_never_both(cast, patient):
    player, teller, paid = cast.player, cast.cashier, 0
    for _ in range(TRIES):
        pk = cashier.request_withdrawal(player, 100_00).pk
        results = race(
            patient(partial(cashier.pay, teller, pk, "Bank 1")),
            patient(partial(cashier.cancel_withdrawal, player, pk)),
            patient(partial(cashier.decline, teller, pk, "No account")),
        )
        (cash,) = winners(results)
        assert results.count("wrong_state") == 2
        paid += 100 * (cash.status == "done")
        assert balance(player) == f"{1000 - paid}.00"
    assert books.reconcile() == []


def test_an_approval_and_a_cancellation_agree_on_one_outcome(cast, patient):
    player, paid = cast.player, 0
    thresholds.change(cast.finance, 0, 1, "Check everything")
    for _ in range(TRIES):
        cash = cashier.pay(cast.cashier, cashier.request_withdrawal(player, 100_00).pk, "Bank 1")
        approval = Approval.objects.get(status="pending")
        results = race(
            patient(partial(approvals.approve, cast.finance, approval.pk)),
            patient(partial(cashier.cancel_withdrawal, player, cash.pk)),
        )
        assert results.count("wrong_state") == 1
        cash.refresh_from_db()
        approval.refresh_from_db()
        assert (cash.status, approval.status) in {("done", "approved"), ("declined", "declined")}
        paid += 100 * (cash.status == "done")
        assert balance(player) == f"{1000 - paid}.00"
    assert books.reconcile() == []


def test_approving_many_times_at_once_posts_once(cast, patient):
    cashier.adjust(cast.cashier, cast.player.pk, 7_00, "Goodwill", "T1")
    pk = Approval.objects.get().pk
    results = race(
        *[patient(partial(approvals.approve, who, pk)) for who in (cast.manager, cast.finance) * 3]
    )
    assert [approval.status for approval in results] == ["approved"] * 6
    assert (balance(cast.player), Entry.objects.filter(kind="adjustment").count()) == ("1007.00", 1)


def test_withdrawals_and_bets_never_spend_the_same_money(cast, patient):
    bet = partial(floor.bet, cast.player, cast.studio, banker="300")
    withdraw = partial(cashier.request_withdrawal, cast.player, 300_00)
    results = race(*[patient(bet), patient(withdraw)] * 3)
    assert (results.count("insufficient_funds"), balance(cast.player)) == (3, "100.00")
    assert books.reconcile() == []


def test_a_deposit_lands_on_the_line_its_player_ends_on(cast, patient):
    for number in range(TRIES):
        player = cast.new_player(f"new{number}", "0")
        race(
            patient(partial(players.flag_test, cast.manager, player.pk, "Release check")),
            patient(partial(cashier.deposit, cast.cashier, player.pk, 1, "Cash", "R1")),
        )
        entry = Entry.objects.get(wallet=player.pk)
        assert entry.is_test == entry.wallet.is_test
