"""Sign-offs in the back office."""

from collections.abc import Iterator
from datetime import date
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Max, Min, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.utils.html import format_html
from django.utils.http import urlencode

from accounts import audit
from accounts.admin import reviews
from accounts.admin.common.actions import attempt
from accounts.admin.common.base import ReadOnlyAdmin
from accounts.admin.common.columns import Column, Link, Time, admin_url
from accounts.calendar.days import ONE_DAY
from accounts.core import money
from accounts.core.refusals import Refusal
from accounts.core.web import signed_in
from accounts.models import Approval, ClosedDay, User
from casino.packs import figures, signing_off
from casino.packs.models import SignOff
from casino.reports import access
from casino.reports.forms import day_field


class SignOffForm(forms.Form):
    first_day = day_field("First gaming day")
    last_day = day_field("Last gaming day")
    note = forms.CharField(
        max_length=audit.MAX_REASON_LENGTH, help_text="What you checked. The auditor reads it."
    )
    despite_differences = forms.BooleanField(
        label="Sign off despite the differences", required=False, help_text="The pack will say so."
    )


def _next_period() -> dict[str, date]:
    """From the day after the latest sign-off to the end of its month, or as far as days have closed."""
    closed = ClosedDay.objects.aggregate(first=Min("day"), last=Max("day"))
    signed = signing_off.touching(date.min, date.max).aggregate(last=Max("last_day"))["last"]
    first = signed + ONE_DAY if signed else closed["first"]
    if closed["last"] is None or first > closed["last"]:
        return {}
    next_month = (first.replace(day=1) + 31 * ONE_DAY).replace(day=1)
    return {"first_day": first, "last_day": min(next_month - ONE_DAY, closed["last"])}


def _outcome(sign_off: SignOff) -> str:
    run = sign_off.reconciliation
    return f"Number {run.pk}: {run.difference_count or 'no'} difference{pluralize(run.difference_count)}"


_RECONCILIATION = Link("accounts.reconciliation", "reconciliation_id", "reconciliation", _outcome)
_SEAL = Column(lambda sign_off: format_html("<code>{}</code>", sign_off.seal), "last day's seal")


def _figures(sign_off: SignOff) -> list[tuple[str, Any]]:
    real = figures.of_period(sign_off.first_day, sign_off.last_day).real
    return [(label, money.display(amount)) for label, amount in figures.identity(real).items()]


def _review(user: User, sign_off_id: int) -> reviews.Review:
    sign_off = SignOff.objects.select_related("reconciliation").get(pk=sign_off_id)
    facts = [*_figures(sign_off), ("reconciliation", _RECONCILIATION.seen_by(user)(sign_off))]
    effect = f"The books of {sign_off.period} are signed off in both your names. This cannot be undone."
    if sign_off.reconciliation.difference_count:
        effect += " The reconciliation found differences, and the auditor's pack will say so."
    return reviews.Review(
        [*facts, (_SEAL.short_description, _SEAL(sign_off))], effect, [], "What you sign for"
    )


reviews.BY_KIND[signing_off.APPROVAL_KIND] = _review


@admin.register(SignOff)
class SignOffAdmin(ReadOnlyAdmin):
    list_display = (
        "id",
        Column("period", "gaming days"),
        "status",
        Column("requested_by", "signed by"),
        Column("decided_by", "second person"),
        Time("decided_at", "decided"),
    )
    details = (Time("requested_at", "asked"), "note", _RECONCILIATION, _SEAL)
    list_select_related = ("requested_by", "decided_by", "reconciliation")
    list_filter = ("status",)
    search_help_text = "Id or YYYY-MM-DD"
    record_template = "admin/packs/sign_off.html"

    def matches(self, term: str) -> Iterator[Q]:
        yield from super().matches(term)
        try:
            day = date.fromisoformat(term)
        except ValueError:
            return
        yield Q(first_day__lte=day, last_day__gte=day)

    def record_context(self, request: HttpRequest, record: SignOff) -> dict[str, Any]:
        context = super().record_context(request, record)
        approval = Approval.objects.filter(kind=signing_off.APPROVAL_KIND, subject_id=record.pk).first()
        if approval and request.user.has_perm("accounts.view_approval"):
            context["buttons"].append(
                ("Open the approval", admin_url("accounts.approval", "change", approval.pk))
            )
        if request.user.has_perm(access.MAKE):
            asked = {
                "kind": "pack",
                "format": "zip",
                "first_day": str(record.first_day),
                "last_day": str(record.last_day),
            }
            url = f"{admin_url('reports.report', 'add')}?{urlencode(asked)}"
            context["buttons"].insert(0, ("Make the auditor's pack", url))
        return context | {"figures": _figures(record)}

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(signing_off.SIGN)

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = SignOffForm(request.POST if request.method == "POST" else None, initial=_next_period())
        if sign_off := attempt(form, lambda: _ask(signed_in(request), form.cleaned_data)):
            messages.success(request, "You have signed. A second person must now agree, under Approvals.")
            return redirect(admin_url(self.opts.label_lower, "change", sign_off.pk))
        if not (form.has_error("despite_differences") or form["despite_differences"].value()):
            del form.fields["despite_differences"]
        return self.render(request, "admin/packs/sign.html", None, title="Sign off a period", form=form)


def _ask(user: User, values: dict[str, Any]) -> SignOff:
    try:
        return signing_off.ask(user, **values)
    except Refusal as refusal:
        refusal.field = {"from": "first_day", "to": "last_day", "reason": "note"}.get(
            refusal.field, refusal.field
        )
        raise
