"""Closed days and reconciliations in the back office."""

from collections.abc import Iterator
from operator import attrgetter
from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.utils.html import format_html

from accounts.admin.common.actions import attempt
from accounts.admin.common.base import ReadOnlyAdmin
from accounts.admin.common.columns import Amount, Column, Time, admin_url
from accounts.calendar import days
from accounts.core.web import signed_in
from accounts.models import ClosedDay, Reconciliation
from casino.books import runs
from casino.books.daily import Figures
from casino.reports.kinds import KINDS
from casino.reports.models import Report
from casino.seals import status
from casino.seals.format import Malformed
from casino.seals.models import Seal

# The daily identity, read downwards. Each row is a label, an attribute of MoneyFlow, and whether it is a sum.
_IDENTITY = {
    "Owed to players at the start": [
        ("Wallets", "opening.wallets", False),
        ("Open stakes", "opening.open_stakes", False),
        ("Held withdrawals", "opening.held_withdrawals", False),
        ("Opening total", "opening.total", True),
    ],
    "During the day": [
        ("+ Deposits", "deposits", False),
        ("− Paid withdrawals", "paid_withdrawals", False),
        ("+ Adjustments", "adjustments", False),
        ("− House win", "house_win", False),
        ("Expected total", "expected", True),
    ],
    "Owed to players at the cut-off": [
        ("Wallets", "closing.wallets", False),
        ("Open stakes", "closing.open_stakes", False),
        ("Held withdrawals", "closing.held_withdrawals", False),
        ("Closing total", "closing.total", True),
        ("Unexplained", "unexplained", True),
    ],
}


def _fault(text: str) -> str:
    return format_html('<strong class="fault">{}</strong>', text)


def _figure(path: str, title: str) -> Amount:
    return Amount(lambda closed: attrgetter(path)(Figures.from_record(closed)), title)


def _balances(closed: ClosedDay) -> str:
    return (
        _fault("No")
        if any(flow.unexplained for flow in Figures.from_record(closed).lines.values())
        else "Yes"
    )


def _seal(closed: ClosedDay) -> dict[str, Any] | None:
    seal = Seal.objects.filter(day=closed.day).first()
    if seal is None:
        return None
    try:
        statement = seal.signed.statement
    except Malformed:
        return {"is_unreadable": True}
    return {"digest": seal.signed.digest, "statement": statement, "origin": status.ORIGINS[statement.origin]}


@admin.register(ClosedDay)
class ClosedDayAdmin(ReadOnlyAdmin):
    list_display = (
        "day",
        _figure("real.deposits", "deposits"),
        _figure("real.paid_withdrawals", "paid withdrawals"),
        _figure("real.adjustments", "adjustments"),
        _figure("real.house_win", "house win"),
        _figure("real.closing.total", "owed to players"),
        _figure("test.house_win", "test house win"),
        Column(_balances, "balances"),
    )
    search_help_text = "YYYY-MM-DD"
    day_field = "day"
    record_template = "admin/books/day.html"

    def matches(self, term: str) -> Iterator[Q]:
        """A closed day has no id."""
        return iter(())

    def get_details(self, request: HttpRequest, record: ClosedDay) -> list[Column]:
        start, end = days.start_of(record.day), days.end_of(record.day)
        return [
            Time(lambda _: start, "from"),
            Time(lambda _: end, "to"),
            Column(lambda _: f"{(end - start).total_seconds() / 3600:g}", "hours"),
            Time("closed_at", "closed"),
            Column(_balances, "balances"),
        ]

    def record_context(self, request: HttpRequest, record: ClosedDay) -> dict[str, Any]:
        context, flows = super().record_context(request, record), Figures.from_record(record).lines.values()
        context["identity"] = {
            heading: [
                (label, [attrgetter(path)(flow) for flow in flows], is_sum) for label, path, is_sum in rows
            ]
            for heading, rows in _IDENTITY.items()
        }
        context["seal"] = _seal(record)
        if request.user.has_perm("reports.view_report"):
            made = Report.objects.filter(requested_by=None, last_day=record.day).order_by("pk")
            context["reports"] = [(KINDS[report.kind].title, report.pk) for report in made]
        return context


def _outcome(run: Reconciliation) -> str:
    if run.finished_at is None:
        return "Waiting or running"
    count = run.difference_count
    return _fault(f"{count:,} difference{pluralize(count)}") if count else "The books balance"


@admin.register(Reconciliation)
class ReconciliationAdmin(ReadOnlyAdmin):
    list_display = (
        "id",
        Column(_outcome, "outcome"),
        "origin",
        Column(
            lambda run: f"From {run.since}" if run.since else "All" if run.finished_at else "", "days checked"
        ),
        Column("requested_by", "asked by"),
        Time("requested_at", "asked"),
        Time("finished_at", "finished"),
    )
    list_select_related = ("requested_by",)
    list_filter = ("origin",)
    search_help_text = "Id or YYYY-MM-DD"
    day_field = "gaming_day"
    time_field = "requested_at"
    record_template = "admin/books/reconciliation.html"

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(runs.START)

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = forms.Form(request.POST if request.method == "POST" else None)
        if run := attempt(form, lambda: runs.request(signed_in(request))):
            return redirect(admin_url(self.opts.label_lower, "change", run.pk))
        return self.render(request, "admin/books/start.html", None, title="Reconcile now", form=form)
