"""Audit actions are stored, and people filter by them, so each is a fixed code."""

from accounts import cashier
from accounts.audit import reading
from accounts.controls import approvals
from accounts.protection import breaks

LARGE = 20_000_00


def test_every_step_of_cash_approvals_and_breaks_has_its_released_code(cast):
    player, teller = cast.player, cast.cashier

    def asked(cash):
        return approvals.pending(cashier.APPROVAL_KIND, cash.pk).pk

    approvals.decline(cast.finance, asked(cashier.deposit(teller, player.pk, LARGE, "Cash", "D1")), "No")
    approvals.approve(cast.finance, asked(cashier.adjust(teller, player.pk, 1, "Goodwill", "A1")))
    cashier.decline(teller, cashier.adjust(teller, player.pk, 2, "Goodwill", "A2").pk, "No")
    cashier.pay(teller, cashier.request_withdrawal(player, 100).pk, "W1")
    cashier.decline(teller, cashier.request_withdrawal(player, 100).pk, "No")
    cashier.cancel_withdrawal(player, cashier.request_withdrawal(player, 100).pk)
    breaks.take(player, 1)
    breaks.take(player, 183)

    assert set(reading.actions()) == {
        *(
            f"{kind}_{step}"
            for kind in ("deposit", "adjustment")
            for step in ("requested", "done", "declined")
        ),
        *(f"withdrawal_{step}" for step in ("requested", "paid", "declined", "cancelled")),
        *(f"approval_{step}" for step in ("requested", "approved", "declined")),
        "time_out_started",
        "exclusion_started",
    }
