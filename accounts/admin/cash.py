"""Cash movements: the cashier's forms, queue and list."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path

from accounts import audit, cashier
from accounts.admin.common.actions import FormAction, ReasonForm
from accounts.admin.common.base import ReadOnlyAdmin, Section
from accounts.admin.common.columns import Amount, Column, Link, Time
from accounts.admin.reviews import cautions
from accounts.core import money
from accounts.core.fields import AmountField
from accounts.core.refusals import Code, Refusal
from accounts.core.web import signed_in
from accounts.models import Approval, CashMovement, Handover, House, User, Wallet

PLAYER = Link("accounts.wallet", "wallet_id", "player", "wallet.player")
QUEUE_ROWS = 100
_DECIDED_WITHDRAWAL = {
    cashier.Outcome.PAID: "{cash} was already paid by {who} at {when}. Hand over nothing.",
    cashier.Outcome.CANCELLED: "{cash} was already cancelled by {who} at {when}. Hand over nothing.",
    cashier.Outcome.DECLINED: "{cash} was already declined by {who} at {when}. Reason: {reason}. Hand over nothing.",
}

Kind, Status = CashMovement.Kind, CashMovement.Status


def _reference() -> forms.CharField:
    return forms.CharField(max_length=cashier.MAX_REFERENCE_LENGTH, help_text="Such as a receipt number.")


class DepositForm(forms.Form):
    amount = AmountField()
    reason = forms.CharField(max_length=audit.MAX_REASON_LENGTH)
    reference = _reference()


class AdjustmentForm(DepositForm):
    amount = AmountField(
        signed=True,
        help_text="With a minus sign, it is taken from the wallet.",
    )

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.fields["amount"].widget.attrs["inputmode"] = "text"  # A phone's decimal keys have no minus.


class PaymentForm(forms.Form):
    reference = _reference()


def _balance(wallet: Wallet) -> str:
    return f"The balance is {money.display(wallet.balance)}."


def _handover(cash: CashMovement) -> Handover | None:
    return getattr(cash, "handover", None)


def _already_decided(cash: CashMovement) -> Refusal | None:
    if cash.decided_at is None:
        return None
    who, when = cash.decided_by, cash.decided_at
    if (handover := _handover(cash)) and handover.done_at:
        who, when = handover.done_by, handover.done_at
        detail = "{cash} was already handed over by {who} at {when}. Hand over nothing."
    elif handover:
        detail = "{cash} was already approved by {who} at {when}. Open it and press Hand over."
    elif cash.kind == Kind.WITHDRAWAL:
        detail = _DECIDED_WITHDRAWAL[cashier.outcome_of(cash)]
    elif cash.status == Status.DECLINED:
        detail = "{cash} was already declined by {who} at {when}. Reason: {reason}."
    else:
        detail = "{cash} was already done by {who} at {when}."
    reason = cash.decision_note.rstrip(".")
    return Refusal(Code.WRONG_STATE, detail, cash=cash, who=who, when=when, reason=reason)


def _outcome(cash: CashMovement, done: str) -> str:
    amount = money.display(cash.amount)
    if cash.status == Status.PENDING:
        return f"{cash}: {amount} for {cash.wallet} waits for a manager or finance to approve it."
    warning = " This is test money: take and pay no real money." if cash.is_test else ""
    return f"{cash}: {amount} {done} {cash.wallet}.{warning}"


def _press_first(button: str, cash: CashMovement) -> str:
    """The player may cancel, or another cashier pay, while the form is open."""
    if cash.is_test:
        return f"{button} only records it."
    return f"Press {button} first, and give out the money only once the next page confirms it."


class _CashAction(FormAction):
    permission = cashier.PERMISSION

    def context(self, user: User, record: Wallet | CashMovement) -> dict[str, Any]:
        return {"cautions": cautions(record if isinstance(record, Wallet) else record.wallet)}


class Deposit(_CashAction):
    name = "deposit"
    label = "Deposit"
    form_class = DepositForm

    def describe(self, record: Wallet) -> str:
        return _balance(record)

    def perform(self, request: HttpRequest, record: Wallet, values: dict[str, Any]) -> str:
        return _outcome(cashier.deposit(signed_in(request), record.pk, **values), "paid into the wallet of")


class Adjust(_CashAction):
    name = "adjust"
    label = "Adjust"
    form_class = AdjustmentForm

    def describe(self, record: Wallet) -> str:
        return f"An adjustment always needs a second person. {_balance(record)}"

    def perform(self, request: HttpRequest, record: Wallet, values: dict[str, Any]) -> str:
        return _outcome(cashier.adjust(signed_in(request), record.pk, **values), "adjusted for")


class Pay(_CashAction):
    name = "pay"
    label = "Pay"
    form_class = PaymentForm

    def obstacle(self, user: User, record: Any) -> Refusal | None:
        if record.kind != Kind.WITHDRAWAL:
            return Refusal(Code.WRONG_STATE, "Only a withdrawal can be paid.")
        if decided := _already_decided(record):
            return decided
        if record.approval_id:
            detail = "{cash} already waits for a second person. Hand over nothing."
            return Refusal(Code.WRONG_STATE, detail, cash=record)
        if record.wallet.balance < 0:
            detail = (
                "The balance is {balance}. Nothing can be withdrawn until that is repaid. Hand over nothing."
            )
            return Refusal(Code.WRONG_STATE, detail, balance=money.Amount(record.wallet.balance))
        return None

    def describe(self, record: CashMovement) -> str:
        held = f"{money.display(record.amount)} is held for {record.wallet}, apart from their balance."
        if record.amount > House.objects.get().approval_threshold:
            advice = "It needs a second person: hand over nothing until it is approved."
        else:
            advice = _press_first(self.label, record)
        return f"{held} {_balance(record.wallet)} {advice}"

    def perform(self, request: HttpRequest, record: CashMovement, values: dict[str, Any]) -> str:
        return _outcome(cashier.pay(signed_in(request), record.pk, **values), "paid to")


class HandOver(_CashAction):
    name = "hand_over"
    label = "Hand over"
    form_class = forms.Form

    def obstacle(self, user: User, record: CashMovement) -> Refusal | None:
        if record.kind != Kind.WITHDRAWAL:
            return Refusal(Code.WRONG_STATE, "Only a withdrawal can be handed over.")
        if (handover := _handover(record)) and not handover.done_at:
            return None
        detail = "{cash} has not been approved. Hand over nothing."
        return _already_decided(record) or Refusal(Code.WRONG_STATE, detail, cash=record)

    def describe(self, record: CashMovement) -> str:
        return (
            f"{record.decided_by} approved paying {money.display(record.amount)} to {record.wallet}, "
            f"reference {record.reference}. {_balance(record.wallet)} {_press_first(self.label, record)}"
        )

    def perform(self, request: HttpRequest, record: CashMovement, values: dict[str, Any]) -> str:
        return _outcome(cashier.hand_over(signed_in(request), record.pk), "handed over to")


class Decline(_CashAction):
    name = "decline"
    label = "Decline"
    form_class = ReasonForm

    def obstacle(self, user: User, record: CashMovement) -> Refusal | None:
        if (handover := _handover(record)) and not handover.done_at:
            detail = "{cash} was already approved by {who} at {when}, so it can no longer be declined."
            return Refusal(
                Code.WRONG_STATE, detail, cash=record, who=record.decided_by, when=record.decided_at
            )
        return _already_decided(record)

    def describe(self, record: CashMovement) -> str:
        effect = "goes back to" if record.kind == Kind.WITHDRAWAL else "will not be posted for"
        return f"{money.display(record.amount)} {effect} {record.wallet}."

    def perform(self, request: HttpRequest, record: CashMovement, values: dict[str, Any]) -> str:
        return _outcome(cashier.decline(signed_in(request), record.pk, **values), "declined for")


def _state(cash: Any) -> str:
    if cash.approval_id:
        return "Awaits approval"
    if (handover := _handover(cash)) and not handover.done_at:
        return "To hand over"
    return cashier.outcome_of(cash).capitalize()


@admin.register(CashMovement)
class CashMovementAdmin(ReadOnlyAdmin):
    list_display = (
        "id",
        Time("requested_at", "requested"),
        PLAYER,
        "kind",
        Amount("amount"),
        Column(_state, "state"),
        "reason",
        "reference",
    )
    details = (
        Column("requested_by"),
        "requested_day",
        Column("decided_by"),
        Time("decided_at", "decided"),
        "decision_note",
        Column(lambda cash: getattr(_handover(cash), "done_by", None), "handed over by"),
        Time(lambda cash: getattr(_handover(cash), "done_at", None), "handed over"),
        Column(lambda cash: "Test" if cash.is_test else "Real", "money"),
    )
    list_select_related = ("wallet__player", "handover")
    list_filter = ("kind", "status")
    lookups = ("wallet",)
    search_help_text = "Id, player, reference or YYYY-MM-DD"
    related = {"accounts.entry": "cash"}
    player_field = "wallet"
    day_field = "requested_day"
    time_field = "requested_at"
    form_actions = (Pay(), HandOver(), Decline())

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        waiting = Approval.objects.filter(
            kind=cashier.APPROVAL_KIND, subject_id=OuterRef("pk"), status=Approval.Status.PENDING
        )
        rows: QuerySet[Any] = (
            super().get_queryset(request).annotate(approval_id=Subquery(waiting.values("pk")))
        )
        return rows

    def matches(self, term: str) -> Iterator[Q]:
        yield from super().matches(term)
        yield Q(reference__iexact=term)

    def get_sections(self, request: HttpRequest, record: CashMovement) -> Iterator[Section | None]:
        yield self.section(request, "accounts.approval", Q(kind=cashier.APPROVAL_KIND, subject_id=record.pk))
        yield from super().get_sections(request, record)

    def get_urls(self) -> list[URLPattern]:
        queue = path("queue/", self.admin_site.admin_view(self.queue), name="accounts_cashmovement_queue")
        return [queue, *super().get_urls()]

    def queue(self, request: HttpRequest) -> HttpResponse:
        """All that is pending or still to be handed over, longest waiting first."""
        if not self.has_view_permission(request):
            raise PermissionDenied
        movements = self.get_queryset(request).order_by("pk")
        pending = movements.filter(status=Status.PENDING)
        return self.render(
            request,
            "admin/cash/queue.html",
            None,
            title="Cashier's queue",
            queues=[
                ("Approved, to hand over", movements.filter(cashier.TO_HAND_OVER)[:QUEUE_ROWS]),
                ("Withdrawals to pay", pending.filter(approval_id__isnull=True)[:QUEUE_ROWS]),
                ("Waiting for a second person", pending.filter(approval_id__isnull=False)[:QUEUE_ROWS]),
            ],
            limit=QUEUE_ROWS,
            is_cashier=request.user.has_perm(cashier.PERMISSION),
            is_approver=request.user.has_perm("accounts.change_approval"),
        )
