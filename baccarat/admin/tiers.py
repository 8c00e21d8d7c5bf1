"""Adds maximums to the tiers' pages."""

from django.contrib import admin

from accounts.admin.common.columns import Column
from accounts.admin.tiers import TierAdmin
from accounts.models import Tier
from baccarat.admin.maximums import ChangeTierMaximums, in_words

admin.site.unregister(Tier)


@admin.register(Tier)
class TierWithMaximumsAdmin(TierAdmin):
    list_display = (*TierAdmin.list_display, Column(lambda tier: in_words(tier.maximums), "maximums"))
    form_actions = (*TierAdmin.form_actions, ChangeTierMaximums())
