"""The house settings: thresholds and switches to edit, and the currency and calendar to read."""

from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.shortcuts import redirect

from accounts import audit
from accounts.admin.common.actions import EditAction
from accounts.admin.common.base import ReadOnlyAdmin
from accounts.admin.common.columns import Amount, Column, admin_url
from accounts.admin.common.stale import EditForm
from accounts.cashier import thresholds
from accounts.controls import admission, switches
from accounts.core.fields import AmountField, WholeNumberField
from accounts.core.web import signed_in
from accounts.models import House


class ThresholdsForm(EditForm):
    approval_threshold = AmountField(
        signed=True,
        help_text="Above this in a gaming day, a player's deposits or withdrawals need a second person. "
        "With 0, all do.",
    )
    large_win_threshold = AmountField(
        help_text="A win of this much or more on one spot goes into the audit log."
    )
    reason = forms.CharField(max_length=audit.MAX_REASON_LENGTH)


class ChangeThresholds(EditAction):
    name = "thresholds"
    label = "Change thresholds"
    permission = thresholds.PERMISSION
    form_class = ThresholdsForm

    def lock(self, record: House) -> House:
        return thresholds.lock().house

    def stored(self, record: House) -> dict[str, Any]:
        return thresholds.in_force(record)

    def perform(self, request: HttpRequest, record: House, values: dict[str, Any]) -> str:
        thresholds.change(signed_in(request), **values)
        return "The new thresholds are in force."


class SwitchesForm(EditForm):
    no_turbo = forms.BooleanField(
        label="No Turbo", required=False, help_text="Tables deal at normal speed, whatever a player chose."
    )
    min_round_seconds = WholeNumberField(
        label="Minimum seconds per round",
        min_value=switches.ROUND_SECONDS[0],
        max_value=switches.ROUND_SECONDS[-1],
        help_text="From a player's last bet to their first on another round, at any table. 0 for no minimum.",
    )
    one_table_at_a_time = forms.BooleanField(
        required=False, help_text="A player must leave one table before betting at another."
    )
    show_patterns = forms.BooleanField(
        required=False, help_text="Name the patterns in each table's road, and let players filter by them."
    )
    reason = forms.CharField(max_length=audit.MAX_REASON_LENGTH)


class ChangeSwitches(EditAction):
    name = "switches"
    label = "Change switches"
    permission = switches.PERMISSION
    form_class = SwitchesForm

    def lock(self, record: House) -> House:
        return switches.lock().house

    def stored(self, record: House) -> dict[str, Any]:
        return switches.in_force(record)

    def perform(self, request: HttpRequest, record: House, values: dict[str, Any]) -> str:
        switches.change(signed_in(request), **values)
        return "The new switches are in force."


class AdmissionForm(EditForm):
    sign_up_open = forms.BooleanField(
        label="Anyone may sign up",
        required=False,
        help_text="Otherwise only staff open accounts. Players who have one are not affected.",
    )
    verify_withdrawals = forms.BooleanField(
        label="Require verification before withdrawals",
        required=False,
        help_text="The player's record must be verified, and their document must not have expired. "
        "It also holds for withdrawals that are already waiting.",
    )
    reason = forms.CharField(max_length=audit.MAX_REASON_LENGTH)


class ChangeAdmission(EditAction):
    name = "admission"
    label = "Change sign-up and verification"
    permission = admission.PERMISSION
    form_class = AdmissionForm

    def lock(self, record: House) -> House:
        return admission.lock().house

    def stored(self, record: House) -> dict[str, Any]:
        return admission.in_force(record)

    def perform(self, request: HttpRequest, record: House, values: dict[str, Any]) -> str:
        admission.change(signed_in(request), **values)
        return "The new rules are in force."


@admin.register(House)
class HouseAdmin(ReadOnlyAdmin):
    list_display = (Amount("approval_threshold"), Amount("large_win_threshold"))
    details = (
        "currency",
        "decimals",
        "time_zone",
        Column(lambda house: f"{house.day_start:%H:%M} {house.time_zone}", "cut-off"),
        Column(lambda house: "On" if house.no_turbo else "Off", "no Turbo"),
        Column(
            lambda house: f"{house.min_round_seconds} s" if house.min_round_seconds else "Off",
            "minimum time per round",
        ),
        Column(lambda house: "On" if house.one_table_at_a_time else "Off", "one table at a time"),
        Column(lambda house: "Shown" if house.show_patterns else "Hidden", "patterns"),
        Column(lambda house: "Open" if house.sign_up_open else "Closed", "public sign-up"),
        Column(
            lambda house: "Required" if house.verify_withdrawals else "Not required",
            "verification before withdrawals",
        ),
    )
    form_actions = (ChangeThresholds(), ChangeSwitches(), ChangeAdmission())

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        """There is only one row."""
        if not self.has_view_permission(request):
            raise PermissionDenied
        return redirect(admin_url("accounts.house", "change", 1))
