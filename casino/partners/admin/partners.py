"""The list of partners, and each one's page."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpRequest
from django.shortcuts import redirect

from accounts.admin.common.base import Section
from accounts.admin.common.columns import Amount, Column, Time, admin_url, time_text
from accounts.admin.common.editable import EditableAdmin
from accounts.calendar import days
from accounts.core.actions import action
from accounts.models import User
from casino.partners import addresses, setup
from casino.partners.admin.credentials import NewToken, ReplaceSecret, RevokeToken, ShowSecret
from casino.partners.admin.forms import PartnerForm, last_use
from casino.partners.models import Partner, PartnerDay


@admin.register(Partner)
class PartnerAdmin(EditableAdmin):
    list_display: tuple[Any, ...] = (
        "name",
        Column(lambda partner: "Active" if partner.is_active else "Suspended", "status"),
        Amount("net_today", "net paid in today"),
        Amount("daily_cap"),
        Column(lambda partner: ", ".join(partner.origins), "sites"),
    )
    details = (
        Column(lambda partner: addresses.without_query(partner.webhook_url), "webhook address"),
        Time("created_at", "added"),
    )
    search_help_text = "Id or name"
    related = {"partners.transfer": "partner", "partners.webhookdelivery": "partner"}
    form_actions = (NewToken(), RevokeToken(), ShowSecret(), ReplaceSecret())

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        today = PartnerDay.objects.filter(partner=OuterRef("pk"), gaming_day=days.today()).values("net")
        rows: QuerySet[Any] = super().get_queryset(request).annotate(net_today=Coalesce(Subquery(today), 0))
        return rows

    def matches(self, term: str) -> Iterator[Q]:
        yield from super().matches(term)
        yield Q(name__icontains=term)

    def get_sections(self, request: HttpRequest, record: Partner) -> Iterator[Section | None]:
        rows = [[each, time_text(each.created_at), last_use(each)] for each in record.tokens.order_by("-pk")]
        yield Section("Tokens", ["token", "made", "last used"], rows, has_more=False, url="")
        yield from super().get_sections(request, record)

    def build_form(self, request: HttpRequest, record: Partner | None, data: Any) -> forms.BaseForm:
        return PartnerForm(data, record)

    @action
    def store(self, user: User, form: PartnerForm) -> Partner:
        values = form.cleaned_data
        if form.partner is None:
            return setup.add(user, values["name"], values)
        form.require_fresh(setup.stored(setup.lock(form.partner.pk)), values)
        return setup.change(user, form.partner.pk, values)

    def response_add(self, request: HttpRequest, obj: Partner, post_url_continue: str | None = None) -> Any:
        messages.success(request, f"{obj} is added. It needs a token before it can do anything.")
        return redirect(admin_url("partners.partner", NewToken.name, obj.pk))
