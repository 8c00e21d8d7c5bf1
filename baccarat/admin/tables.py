"""Tables and their rule versions."""

from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import URLPattern, path

from accounts.admin.common.base import Section
from accounts.admin.common.columns import Amount, Column, Link, Time, admin_url
from accounts.admin.common.editable import EditableAdmin
from accounts.core import money
from accounts.core.actions import action
from accounts.core.web import signed_in
from accounts.models import User
from baccarat import tables
from baccarat.admin.columns import TABLE, ConsoleLink, PayTable, shoe_handling
from baccarat.admin.end_shoe import EndShoe
from baccarat.admin.play import AtTableAdmin
from baccarat.admin.table_form import TableForm, editable, name_fields
from baccarat.models import RuleSet, Table
from baccarat.play import dealer
from baccarat.rounds import lifecycle
from baccarat.tables import paytable


def _when_shared(table: Table, text: str) -> str:
    return text if table.mode == Table.Mode.SHARED else ""


@admin.register(Table)
class TableAdmin(EditableAdmin):
    list_display = (
        "name",
        "slug",
        "mode",
        "state",
        Column("tier", "reserved for"),
        Column("rules.terms.rules.banker_terms", "rules"),
        Column(lambda table: shoe_handling(table.rules.terms), "shoe"),
        Link("baccarat.ruleset", "rules_id", "version", "rules.version"),
    )
    details = (
        Column(lambda table: " · ".join(table.names.values()), "other names"),
        Column(lambda table: f"{table.betting_seconds} s" if table.has_clock else "", "betting time"),
        Amount("differential"),
        Column(
            lambda table: _when_shared(table, f"{table.squeeze_seconds} s" if table.squeeze else "Off"),
            "squeeze",
        ),
        Column(lambda table: "Refused" if table.no_opposite_bets else "Allowed", "Banker with Player"),
        Column(lambda table: "Refused" if table.main_bet_required else "Allowed", "side bets alone"),
        Column("video_url", "video"),
        Column(lambda table: " · ".join(map(money.short, paytable.chips_of(table))), "chips"),
        PayTable("rules.terms", "bets"),
    )
    list_select_related = ("rules", "tier")
    list_filter = ("mode", "state")
    search_help_text = "Id, or part of a name"
    related = {"baccarat.ruleset": "table"}
    form_template = "admin/tables/form.html"

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        columns = super().get_list_display(request)
        return [*columns, ConsoleLink()] if request.user.has_perm(dealer.PERMISSION) else columns

    def matches(self, term: str) -> Iterator[Q]:
        yield from super().matches(term)
        yield Q(name__icontains=term) | Q(slug__icontains=term)
        for code in name_fields():
            yield Q(**{f"names__{code}__icontains": term})

    def build_form(self, request: HttpRequest, record: Table | None, data: Any) -> TableForm:
        copied = None if record else request.GET.get("copy")
        original = self.get_record(request, copied) if copied else None
        return TableForm(data, record, request.GET.get("preset", ""), original)

    def get_sections(self, request: HttpRequest, record: Table) -> Iterator[Section | None]:
        all_shoes = f"{admin_url('baccarat.shoe', 'changelist')}?table={record.pk}"
        if in_use := self.section(request, "baccarat.shoe", Q(table=record, ended_at=None), all_shoes):
            yield in_use._replace(title="Shoes in use")
        yield from super().get_sections(request, record)

    def record_context(self, request: HttpRequest, record: Table) -> dict[str, Any]:
        context, ending = super().record_context(request, record), EndShoe()
        if self.has_add_permission(request):
            context["buttons"].append(
                ("Copy table", f"{admin_url('baccarat.table', 'add')}?copy={record.pk}")
            )
        shoe = lifecycle.active_shoe(record)
        # The button names the shoe, so that a form left open can never end the next one.
        if (
            shoe
            and request.user.has_perm(ending.permission)
            and not ending.obstacle(signed_in(request), shoe)
        ):
            context["buttons"].append((ending.label, admin_url("baccarat.shoe", ending.name, shoe.pk)))
        return context

    @action
    def store(self, user: User, form: TableForm) -> Table:
        if form.instance.pk:
            stored = lifecycle.lock(form.instance.pk)
            form.require_fresh(editable(stored, stored.rule_set.terms), editable(form.instance, form.terms))
        tables.lock_names()
        table = form.instance
        tables.check_name(table.name, table.pk)
        for code in name_fields():
            tables.check_name(table.names.get(code) or table.name, table.pk, code)
        # A valid form has had each low RTP confirmed, now or when it was first offered.
        reason = form.cleaned_data["reason"]
        return tables.configure(user, form.instance, form.terms, reason=reason, low_rtp_confirmed=True)

    def get_urls(self) -> list[URLPattern]:
        preview = self.admin_site.admin_view(self.preview)
        return [path("preview/", preview, name="baccarat_table_preview"), *super().get_urls()]

    def preview(self, request: HttpRequest) -> HttpResponse:
        """Stores nothing. GET gives a preset's part of the form; POST gives the RTPs of what is typed."""
        if not (self.has_add_permission(request) or self.has_change_permission(request)):
            raise PermissionDenied
        if request.method != "POST":
            return render(request, "admin/tables/_rules.html", {"form": self.build_form(request, None, None)})
        form = TableForm(request.POST)
        form.is_valid()
        return render(request, "admin/tables/_rtps.html", {"form": form})


@admin.register(RuleSet)
class RuleSetAdmin(AtTableAdmin):
    list_display = (
        "id",
        TABLE,
        "version",
        Column("terms.rules.banker_terms", "rules"),
        Column(lambda rules: shoe_handling(rules.terms), "shoe"),
        Time("created_at", "made"),
        Column("created_by", "by"),
    )
    details = (
        "cut_card",
        Column("terms.last_side_bet_round", "last coup for side bets"),
        PayTable("terms", "bets"),
    )
    list_select_related = ("table", "created_by")
    list_filter = ("table",)
    lookups = ("table",)
    search_help_text = "Id or table"
    player_field = ""
