from accounts import cashier
from accounts.cashier import thresholds
from accounts.controls import approvals
from accounts.models import Approval
from tests.support.admin import office


def test_a_large_withdrawal_is_not_called_paid_until_it_is_handed_over(cast):
    def shown():
        return [progress for _, progress, _ in office(cast.player).get("/wallet/").context["withdrawals"]]

    cash = cashier.request_withdrawal(cast.player, 600_00)
    thresholds.change(cast.finance, 500_00, 10_000_00, "Policy")
    cashier.pay(cast.cashier, cash.pk, "Desk 1")
    assert shown() == ["pending"]
    approvals.approve(cast.finance, Approval.objects.get().pk)
    assert shown() == ["approved"]
    late = office(cast.player).post(f"/wallet/withdrawals/{cash.pk}/cancel/", {"key": "late"}, follow=True)
    assert "was already approved, and waits to be handed over." in late.text
    cashier.hand_over(cast.cashier, cash.pk)
    assert shown() == ["paid"]
