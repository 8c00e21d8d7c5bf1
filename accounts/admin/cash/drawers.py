"""Drawers and their entries. A cashier sees only their own, and nobody sees into their own before counting it."""

import uuid
from collections.abc import Callable, Sequence
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path
from django.utils.html import format_html

from accounts.admin.cash import desk
from accounts.admin.cash.drawer_actions import Close, Fill, OpeningForm, ReturnToVault, SignOff, over_or_short
from accounts.admin.common.actions import attempt
from accounts.admin.common.base import ReadOnlyAdmin
from accounts.admin.common.columns import Amount, Column, Link, Time, admin_url
from accounts.calendar import days
from accounts.cashier import drawers
from accounts.core import money
from accounts.core.keys import idempotency
from accounts.core.web import signed_in
from accounts.models import Drawer, DrawerEntry, User

Kind = DrawerEntry.Kind
_FLOWS = {
    Kind.DEPOSIT: "Deposits taken",
    Kind.PAY_OUT: "Paid out",
    Kind.HAND_BACK: "Deposits handed back",
    Kind.FILL: "Fills from the vault",
    Kind.RETURN: "Returned to the vault",
}


def own_drawer(user: User) -> dict[str, Any]:
    """The context of admin/cash/_own_drawer.html."""
    if not user.has_perm(drawers.MAY_OPEN):
        return {}
    return {"own": {"drawer": drawers.open_of(user.pk), "cautions": desk.drawer_cautions(user)}}


def _of_count(name: str) -> Callable[[Drawer], Any]:
    return lambda drawer: None if drawer.is_open else getattr(drawer.count, name)


def _of_sign_off(name: str) -> Callable[[Drawer], Any]:
    return lambda drawer: getattr(drawer.count.sign_off, name)


def _is_signed_off(drawer: Drawer) -> bool:
    return not drawer.is_open and hasattr(drawer.count, "sign_off")


def _state(drawer: Any) -> str:
    if drawer.is_open:
        tone, text = ("bad", "Left open") if drawer.is_left_open else ("good", "Open")
    elif not drawer.count.difference:
        tone, text = "", "Closed"
    else:
        tone, text = ("", "Signed off") if _is_signed_off(drawer) else ("bad", "To sign off")
    return format_html('<span class="drawer-state {}">{}</span>', tone, text)


def _difference(drawer: Drawer) -> str | None:
    return None if drawer.is_open else over_or_short(drawer.count.difference)


def _sums(drawer: Drawer) -> list[tuple[str, int]]:
    """From the float to what the drawer should hold."""
    flows = drawers.flows_of(drawer)
    usual = (Kind.DEPOSIT, Kind.PAY_OUT)
    moved = [(label, flows[kind]) for kind, label in _FLOWS.items() if flows[kind] or kind in usual]
    return [("Float", drawer.opening_float), *moved, ("Expected", drawer.opening_float + sum(flows.values()))]


class _StateFilter(admin.SimpleListFilter):
    title = parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("open", "Open"), ("left_open", "Left open"), ("to_sign_off", "To sign off")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not (state := self.value()):
            return queryset
        states = {
            "open": Q(count__isnull=True),
            "left_open": drawers.left_open(days.today()),
            "to_sign_off": drawers.to_sign_off(),
        }
        return queryset.filter(states[state]) if state in states else queryset.none()


@admin.register(Drawer)
class DrawerAdmin(ReadOnlyAdmin):
    list_display = (
        "id",
        Column("cashier"),
        Column(_state, "state"),
        Column(_difference, "difference"),
        Amount("opening_float", "float"),
        Amount(_of_count("expected"), "expected"),
        Amount(_of_count("counted"), "counted"),
        Time("opened_at", "opened"),
        Time(_of_count("counted_at"), "closed"),
    )
    list_select_related = ("cashier", "count__counted_by", "count__sign_off__signed_by")
    list_filter = (_StateFilter,)
    lookups = ("state",)
    search_help_text = "Id, cashier or YYYY-MM-DD"
    related = {"accounts.drawerentry": "drawer"}
    player_field = "cashier"
    day_field = "gaming_day"
    time_field = "opened_at"
    form_actions = (Close(), Fill(), ReturnToVault(), SignOff())
    record_template = "admin/cash/drawer.html"
    list_before_template = "admin/cash/_above_drawers.html"  # type: ignore[assignment]  # Unfold leaves it untyped.

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        rows = drawers.seen_by(signed_in(request)).select_related(*self.list_select_related)
        return rows.annotate(is_left_open=drawers.left_open(days.today()))

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        unchecked = drawers.count_in_no_drawer(days.today())
        context: Any = own_drawer(signed_in(request)) | {"unchecked": unchecked}
        return super().changelist_view(request, context)

    def get_details(self, request: HttpRequest, record: Drawer) -> Sequence[Any]:
        details = [Column("cashier"), Column(_state, "state"), Time("opened_at", "opened"), "gaming_day"]
        if not record.is_open:
            details += [
                Time(_of_count("counted_at"), "closed"),
                Column(_of_count("counted_by"), "counted by"),
                Column(_of_count("note"), "note"),
            ]
        if _is_signed_off(record):
            details += [
                Column(_of_sign_off("signed_by"), "signed off by"),
                Time(_of_sign_off("signed_at"), "signed off"),
                Column(_of_sign_off("reason"), "what was found"),
            ]
        return details

    def record_context(self, request: HttpRequest, record: Drawer) -> dict[str, Any]:
        context = super().record_context(request, record)
        if not record.is_open:
            context["buttons"].append(("Print the count", admin_url("accounts.drawer", "slip", record.pk)))
        is_blind = drawers.is_blind_to(signed_in(request), record)
        sums = [("Float", record.opening_float)] if is_blind else _sums(record)
        return context | {"is_blind": is_blind, "sums": sums, "difference": _difference(record)}

    def get_urls(self) -> list[URLPattern]:
        guard = self.admin_site.admin_view
        return [
            path("open/", guard(self.open), name="accounts_drawer_open"),
            path("<int:object_id>/slip/", guard(self.slip), name="accounts_drawer_slip"),
            *super().get_urls(),
        ]

    def open(self, request: HttpRequest) -> HttpResponse:
        user = signed_in(request)
        if not user.has_perm(drawers.MAY_OPEN):
            raise PermissionDenied
        form = OpeningForm(request.POST if request.method == "POST" else None)
        key = request.POST.get("key")

        def work() -> int:
            return drawers.open_drawer(user, **form.cleaned_data).pk

        if pk := attempt(form, lambda: idempotency.once(user, key, request.path, form.cleaned_data, work)):
            opening_float = money.display(form.cleaned_data["opening_float"])
            messages.success(request, f"Drawer {pk} is open, with a float of {opening_float}.")
            return redirect(admin_url("accounts.drawer", "change", pk))
        page = {"title": "Open a drawer", "form": form}
        description = (
            "Count your float. Until you close the drawer, all cash that you take or pay is entered in it."
        )
        if latest := drawers.latest_of(user.pk):
            if latest.is_open:
                back, obstacle = (
                    admin_url("accounts.drawer", "change", latest.pk),
                    drawers.already_open(latest),
                )
                return self.render(
                    request, "admin/office/obstacle.html", None, obstacle=obstacle, back=back, **page
                )
            description += f" Your last drawer closed with {money.display(latest.count.counted)}."
        return self.render(
            request,
            "admin/office/form.html",
            None,
            description=description,
            key=uuid.uuid4().hex,
            submit_label="Open drawer",
            back=admin_url("accounts.drawer", "changelist"),
            **page,
        )

    def slip(self, request: HttpRequest, object_id: str) -> HttpResponse:
        drawer = self.get_record(request, object_id)
        if drawer.is_open:
            raise Http404("This drawer has not been counted.")
        context = {
            "drawer": drawer,
            "sums": _sums(drawer),
            "difference": _difference(drawer),
            "printed_at": days.now(),
            "back": admin_url("accounts.drawer", "change", drawer.pk),
        }
        return render(request, "admin/cash/count_slip.html", context)


@admin.register(DrawerEntry)
class DrawerEntryAdmin(ReadOnlyAdmin):
    list_display = (
        "id",
        Time("recorded_at", "time"),
        "kind",
        Amount("amount"),
        Link("accounts.cashmovement", "cash_id", "movement", "cash"),
        Column(lambda entry: entry.cash and entry.cash.wallet, "player"),
        Column("recorded_by"),
        "reason",
    )
    details = (Link("accounts.drawer", "drawer_id", "drawer"), "gaming_day")
    list_select_related = ("cash__wallet__player", "recorded_by")
    list_filter = ("kind",)
    lookups = ("drawer", "cash")
    search_help_text = "Id, player or YYYY-MM-DD"
    player_field = "cash__wallet"
    day_field = "gaming_day"
    time_field = "recorded_at"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        user = signed_in(request)
        visible = drawers.seen_by(user).exclude(cashier=user, count__isnull=True)
        rows: QuerySet[Any] = super().get_queryset(request).filter(drawer__in=visible)
        return rows
