"""The house's tiers of players."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html

from accounts.admin.common.columns import Column, admin_url
from accounts.admin.common.editable import EditableAdmin
from accounts.admin.common.stale import EditForm
from accounts.core.actions import action
from accounts.identity import tiers
from accounts.models import Tier, User


class TierForm(forms.ModelForm[Tier], EditForm):
    class Meta:
        model = Tier
        fields = tiers.EDITABLE

    def __init__(self, data: Any, instance: Tier | None) -> None:
        super().__init__(data, instance=instance)
        if instance:
            self.opened_on(tiers.summary(instance))


def _players(tier: Any) -> str:
    url = f"{admin_url('accounts.wallet', 'changelist')}?tier={tier.pk}"
    return format_html('<a class="record-link" href="{}">{}</a>', url, f"{tier.player_count:,}")


@admin.register(Tier)
class TierAdmin(EditableAdmin):
    list_display: tuple[Any, ...] = ("name", "rank", Column(_players, "players"))
    search_help_text = "Id or name"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        counted: QuerySet[Any] = super().get_queryset(request).annotate(player_count=Count("records"))
        return counted

    def matches(self, term: str) -> Iterator[Q]:
        yield from super().matches(term)
        yield Q(name__icontains=term)

    def build_form(self, request: HttpRequest, record: Tier | None, data: Any) -> forms.BaseForm:
        return TierForm(data, record)

    @action
    def store(self, user: User, form: TierForm) -> Tier:
        if stored := tiers.lock(form.instance.pk):
            form.require_fresh(tiers.summary(stored), tiers.summary(form.instance))
        return tiers.save(user, form.instance)
