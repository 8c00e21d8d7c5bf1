"""A movement's receipt, in the player's language or any other."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation

from accounts import cashier
from accounts.admin.cash.finishing import handover_of
from accounts.admin.common.columns import admin_url
from accounts.calendar import days
from accounts.core import languages
from accounts.models import CashMovement


def exists_for(cash: CashMovement) -> bool:
    return cash.kind != CashMovement.Kind.ADJUSTMENT and cash.tender != CashMovement.BY_PARTNER


def page(request: HttpRequest, cash: CashMovement) -> HttpResponse:
    """It says how the movement stands now, so a receipt printed early never passes for money paid."""
    player, handover = cash.wallet.player, handover_of(cash)
    state = str(cashier.outcome_of(cash))
    staff, at = cash.cashier, cash.requested_at
    if cash.kind == CashMovement.Kind.WITHDRAWAL:
        at = cash.decided_at or at
        staff = staff or (cash.decided_by if state == cashier.Outcome.PAID else None)
    else:
        staff = cash.requested_by
    if handover and handover.done_at:
        staff, at = handover.done_by, handover.done_at
        state = "handed_back" if cash.kind == CashMovement.Kind.DEPOSIT else state
    elif handover:
        state = "to_hand_back" if cash.kind == CashMovement.Kind.DEPOSIT else "to_hand_over"
    context = {
        "cash": cash,
        "player": player,
        "state": state,
        "has_changed_hands": state in ("done", "paid", "handed_back")
        or (state == "pending" and cash.kind == CashMovement.Kind.DEPOSIT),
        "staff": staff,
        "at": at,
        "printed_at": days.now(),
        "back": admin_url("accounts.wallet", "change", player.pk),
    }
    language = request.GET.get("lang", "")
    with translation.override(language if language in languages.names() else languages.of(player)):
        response = render(request, "cashier/receipt.html", context)
        response["Content-Language"] = languages.current()
    return response
