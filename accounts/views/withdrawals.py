"""Asking for a withdrawal on the Wallet page, and cancelling one."""

import uuid
from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from accounts import cashier
from accounts.calendar import days
from accounts.controls import admission
from accounts.core import money
from accounts.core.fields import AmountField
from accounts.core.refusals import Code, Refusal
from accounts.core.web import posted_from, signed_in, signed_in_player, submit_once
from accounts.models import CashMovement, User, Wallet

RECENT = 3
REFUSED_AMOUNT = "refused_withdrawal"
"""A key in the session, which carries what was typed back to its box."""
PROGRESS = {
    "pending": pgettext_lazy("withdrawal", "Pending"),
    "approved": pgettext_lazy("withdrawal", "Approved"),
    "paid": pgettext_lazy("withdrawal", "Paid"),
    "declined": pgettext_lazy("withdrawal", "Declined"),
    "cancelled": pgettext_lazy("withdrawal", "Cancelled"),
}


class WithdrawalForm(forms.Form):
    amount = AmountField(label=gettext_lazy("Amount to withdraw"))


def panel(request: HttpRequest) -> dict[str, Any]:
    """The context of wallet/_withdrawals.html: all that are still waiting, then the last few decided."""
    player = signed_in(request)
    own = cashier.withdrawals_of(player).exclude(tender=CashMovement.BY_PARTNER)
    pending = own.filter(status=CashMovement.Status.PENDING).order_by("-pk")
    approved = own.filter(cashier.TO_HAND_OVER).order_by("-pk")  # Paid in the books, but not yet in hand.
    decided = own.exclude(status=CashMovement.Status.PENDING).exclude(pk__in=approved).order_by("-decided_at")
    listed = [
        *((cash, cashier.outcome_of(cash)) for cash in pending),
        *((cash, "approved") for cash in approved),
        *((cash, cashier.outcome_of(cash)) for cash in decided[:RECENT]),
    ]
    wallet = Wallet.objects.get(pk=player.pk)
    return {
        "balance": wallet.balance,
        "obstacle": cashier.why_not_at_the_desk(wallet) or admission.why_unverified(wallet, days.read()),
        "withdrawal_form": WithdrawalForm(initial={"amount": request.session.pop(REFUSED_AMOUNT, None)}),
        "withdrawals": [(cash, progress, PROGRESS[progress]) for cash, progress in listed],
        "key": uuid.uuid4().hex,
    }


@posted_from("statement")
@login_required
def ask(request: HttpRequest) -> HttpResponse:
    def work(player: User) -> int:
        return cashier.request_withdrawal(player, money.from_typed(request.POST.get("amount", ""))).amount

    return _submit(request, work, _("{amount} is held for you until the cashier pays it."))


@posted_from("statement")
@login_required
def cancel(request: HttpRequest, cash_id: int) -> HttpResponse:
    def work(player: User) -> int:
        return cashier.cancel_withdrawal(player, cash_id).amount

    return _submit(request, work, _("{amount} is back in your wallet."))


def _submit(request: HttpRequest, work: Callable[[User], int | str], told: str) -> HttpResponse:
    player = signed_in_player(request)
    try:
        amount = submit_once(request, lambda: work(player))
        # Earlier releases stored the whole sentence with the key.
        messages.success(
            request, amount if isinstance(amount, str) else told.format(amount=money.display(amount))
        )
    except Refusal as refusal:
        is_stale = refusal.code in (Code.KEY_REQUIRED, Code.KEY_REUSED)
        stale = _("That form was out of date, and nothing more was done. Check your withdrawals below.")
        messages.error(request, stale if is_stale else refusal.detail)
        request.session[REFUSED_AMOUNT] = request.POST.get("amount", "")[:100]
    return redirect("statement")
