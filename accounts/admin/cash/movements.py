"""The list of cash movements, a movement's page and the cashier's queue."""

from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import URLPattern, path

from accounts import cashier
from accounts.admin.cash import receipts
from accounts.admin.cash.drawers import own_drawer
from accounts.admin.cash.finishing import Decline, HandOver, Pay, handover_of, is_to_hand_over
from accounts.admin.common.base import ReadOnlyAdmin, Section
from accounts.admin.common.columns import Amount, Column, Link, Time, admin_url
from accounts.cashier import drawers, references
from accounts.core.web import signed_in
from accounts.models import Approval, CashMovement

PLAYER = Link("accounts.wallet", "wallet_id", "player", "wallet.player")
QUEUE_ROWS = 100

Kind, Status = CashMovement.Kind, CashMovement.Status


def _state(cash: Any) -> str:
    if cash.approval_id:
        return "Awaits approval"
    if is_to_hand_over(cash):
        return "To hand over" if cash.kind == Kind.WITHDRAWAL else "Declined, to hand back"
    return cashier.outcome_of(cash).capitalize()


def _unless_by_partner(cash: CashMovement, user: object) -> object:
    return "The player's partner" if cash.tender == CashMovement.BY_PARTNER else user


class _DrawerFilter(admin.SimpleListFilter):
    title = parameter_name = "drawer"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("none", "Cash in no drawer")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(drawers.in_no_drawer()) if self.value() else queryset


@admin.register(CashMovement)
class CashMovementAdmin(ReadOnlyAdmin):
    list_display = (
        "id",
        Time("requested_at", "requested"),
        PLAYER,
        "kind",
        Amount("amount"),
        Column(_state, "state"),
        Column(lambda cash: cash.tender.capitalize(), "tender"),
        Column("cashier"),
        "reason",
        "reference",
    )
    details = (
        Column(lambda cash: _unless_by_partner(cash, cash.requested_by), "requested by"),
        "requested_day",
        Column(lambda cash: _unless_by_partner(cash, cash.decided_by), "decided by"),
        Time("decided_at", "decided"),
        "decision_note",
        Column(lambda cash: getattr(handover_of(cash), "done_by", None), "handed over by"),
        Time(lambda cash: getattr(handover_of(cash), "done_at", None), "handed over"),
        Column(lambda cash: "Test" if cash.is_test else "Real", "money"),
    )
    list_select_related = ("wallet__player", "handover", "cashier")
    list_filter = ("kind", "status", "tender", _DrawerFilter)
    lookups = ("wallet", "drawer")
    search_help_text = "Id, player, reference or YYYY-MM-DD"
    related = {"accounts.entry": "cash", "accounts.drawerentry": "cash"}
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
        if same := self.section(request, "accounts.cashmovement", Q(pk__in=references.shared_with(record))):
            yield same._replace(title="Other payments with this reference")

    def record_context(self, request: HttpRequest, record: CashMovement) -> dict[str, Any]:
        context = super().record_context(request, record)
        if receipts.exists_for(record):
            context["buttons"].append(("Receipt", admin_url("accounts.cashmovement", "receipt", record.pk)))
        return context

    def get_urls(self) -> list[URLPattern]:
        guard = self.admin_site.admin_view
        return [
            path("queue/", guard(self.queue), name="accounts_cashmovement_queue"),
            path("<int:object_id>/receipt/", guard(self.receipt), name="accounts_cashmovement_receipt"),
            *super().get_urls(),
        ]

    def receipt(self, request: HttpRequest, object_id: str) -> HttpResponse:
        cash = self.get_record(request, object_id)
        if not receipts.exists_for(cash):
            raise Http404("It has no receipt, because no money changed hands at the desk.")
        return receipts.page(request, cash)

    def queue(self, request: HttpRequest) -> HttpResponse:
        """All that is pending or still to be handed over, longest waiting first."""
        if not self.has_view_permission(request):
            raise PermissionDenied
        movements = self.get_queryset(request).order_by("pk")
        pending, at_desk = movements.filter(status=Status.PENDING), movements.filter(cashier.TO_HAND_OVER)
        to_hand_back = at_desk.filter(kind=Kind.DEPOSIT)[:QUEUE_ROWS]
        return self.render(
            request,
            "admin/cash/queue.html",
            None,
            title="Cashier's queue",
            queues=[
                ("Approved, to hand over", at_desk.filter(kind=Kind.WITHDRAWAL)[:QUEUE_ROWS]),
                *([("Declined deposits, to hand back", to_hand_back)] if to_hand_back else []),
                ("Withdrawals to pay", pending.filter(approval_id__isnull=True)[:QUEUE_ROWS]),
                ("Waiting for a second person", pending.filter(approval_id__isnull=False)[:QUEUE_ROWS]),
            ],
            limit=QUEUE_ROWS,
            is_cashier=request.user.has_perm(cashier.PERMISSION),
            is_approver=request.user.has_perm("accounts.change_approval"),
            **own_drawer(signed_in(request)),
        )
