"""Who was signed on to which table."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from accounts.admin.common.actions import FormAction, ReasonForm
from accounts.admin.common.base import ReadOnlyAdmin
from accounts.admin.common.columns import Column, Link, Time
from accounts.core.refusals import Refusal
from accounts.core.web import signed_in
from accounts.models import User
from baccarat.models import SignOn
from baccarat.staffing import sign_ons


class SignOff(FormAction):
    name = "sign_off"
    label = "Sign off"
    permission = sign_ons.SUPERVISES
    form_class = ReasonForm

    def obstacle(self, user: User, record: SignOn) -> Refusal | None:
        return sign_ons.why_not_end(record)

    def describe(self, record: SignOn) -> str:
        return "For a dealer who left without signing off. Play at the table is not affected."

    def perform(self, request: HttpRequest, record: SignOn, values: dict[str, Any]) -> str:
        sign_ons.sign_off_for(signed_in(request), record.pk, values["reason"])
        return f"{record.dealer} is signed off."


@admin.register(SignOn)
class SignOnAdmin(ReadOnlyAdmin):
    list_display = (
        "id",
        Column("dealer_name", "dealer"),
        Link("baccarat.table", "table_id", "table", "table"),
        "shift",
        Time("started_at", "signed on"),
        Time("ended_at", "signed off"),
    )
    details = (Column("dealer", "login"), "gaming_day", Column("ended_by", "signed off by"))
    list_select_related = ("dealer", "table", "ended_by")
    list_filter = ("table",)
    form_actions = (SignOff(),)
    search_help_text = "Id, dealer's login or day"
    player_field = "dealer"
    day_field = "gaming_day"
    time_field = "started_at"
