import re
from collections.abc import Callable
from http import HTTPStatus
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRefresh
from unfold.admin import ModelAdmin
from unfold.decorators import display

from accounts.admin.common.columns import Column, Time
from accounts.admin.common.lists import CheckedList
from accounts.admin.common.periods import require_day
from accounts.calendar import days
from accounts.core.refusals import Refusal
from accounts.core.web import signed_in
from casino.reports import access, actions, facts, screen, sheet
from casino.reports.forms import ReportForm, preferred_style
from casino.reports.kinds import KINDS
from casino.reports.models import Report

_PAGE = "admin:reports_report_change"


def _kinds(request: HttpRequest, right: str) -> list[str]:
    return access.kinds(request.user, right) if request.user.is_authenticated else []


class KindFilter(admin.SimpleListFilter):
    title = parameter_name = "kind"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(name, KINDS[name].title) for name in _kinds(request, access.READ)]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Report]) -> QuerySet[Report]:
        return queryset.filter(kind=self.value()) if self.value() else queryset


def _filters(report: Report) -> str:
    return ", ".join(str(each) for each in (report.table, report.player) if each)


@admin.register(Report)
class ReportAdmin(ModelAdmin):
    list_display = (
        "name",
        "gaming_days",
        Column(_filters, "only"),
        "state",
        Column(lambda report: report.requester, "asked by"),
        Time("requested_at", "asked"),
        "file_link",
    )
    list_filter = [KindFilter, "status", "format"]
    list_select_related = ["table", "player", "requested_by"]
    ordering = ["-pk"]
    sortable_by = ()
    search_fields = ("pk",)  # Only makes the search box appear.
    search_help_text = "Number or YYYY-MM-DD"
    change_list_template = "admin/office/list.html"

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> Any:
        return CheckedList

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Report], search_term: str
    ) -> tuple[QuerySet[Report], bool]:
        """A day finds every report whose period includes it."""
        term = search_term.strip()
        if not term:
            return queryset, False
        if re.fullmatch("[0-9]{1,18}", term):
            return queryset.filter(pk=int(term)), False
        day = require_day(term)
        return queryset.filter(first_day__lte=day, last_day__gte=day), False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Report]:
        return super().get_queryset(request).filter(kind__in=_kinds(request, access.READ))

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Report | None:
        if not re.fullmatch("[0-9]{1,18}", object_id):
            return None
        try:
            return actions.find(signed_in(request), int(object_id))
        except Refusal as refusal:
            if refusal.status == HTTPStatus.FORBIDDEN:
                raise PermissionDenied(refusal.detail) from refusal
            return None

    def has_view_permission(self, request: HttpRequest, obj: Report | None = None) -> bool:
        return bool(_kinds(request, access.READ))

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return bool(_kinds(request, access.MAKE))

    def has_change_permission(self, request: HttpRequest, obj: Report | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Report | None = None) -> bool:
        return False

    @admin.display(description="Report")
    def name(self, report: Report) -> str:
        grouped = f" by {report.group_by}" if report.group_by else ""
        return f"{KINDS[report.kind].title}{grouped}, number {report.pk}"

    @admin.display(description="Gaming days")
    def gaming_days(self, report: Report) -> str:
        if report.first_day == report.last_day:
            return format_html("<time>{}</time>", report.period)
        return format_html("<time>{}</time> to <time>{}</time>", str(report.first_day), str(report.last_day))

    @display(
        description="Status",
        label={"Final": "success", "Provisional": "warning", "Failed": "danger", "Running": "info"},
    )
    def state(self, report: Report) -> str:
        if report.status == Report.Status.DONE:
            return "Provisional" if report.provisional else "Final"
        return report.get_status_display()

    @admin.display(description="Download")
    def file_link(self, report: Report) -> str:
        if report.status != Report.Status.DONE:
            return ""
        url = reverse("admin:reports_report_download", args=[report.pk])
        return format_html(
            '<a class="record-link" href="{0}" aria-label="Download {1}">{1}</a>', url, report.format.upper()
        )

    def get_urls(self) -> list[URLPattern]:
        views: dict[str, Callable[..., Any]] = {
            "progress": require_GET(_progress),
            "download": require_GET(_download),
            "retry": require_POST(_retry),
        }
        own = [
            path(f"<int:pk>/{name}/", self.admin_site.admin_view(view), name=f"reports_report_{name}")
            for name, view in views.items()
        ]
        return [*own, *super().get_urls()]

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        user, today = signed_in(request), days.today()
        if (kind := request.POST.get("kind")) in KINDS and kind not in access.kinds(user, access.MAKE):
            raise PermissionDenied
        form = ReportForm(
            user,
            request.POST if request.method == "POST" else None,
            initial={"first_day": today, "last_day": today} | request.GET.dict(),
        )
        if form.is_valid():
            try:
                report = actions.request(user, **form.cleaned_data)
            except Refusal as refusal:
                form.refuse(refusal)
            else:
                form.remember()
                return redirect(_PAGE, report.pk)
        return self._page(request, "request", title="New report", form=form)

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        user, report = signed_in(request), self.get_object(request, object_id)
        if report is None:
            raise Http404
        return self._page(
            request,
            "report",
            title=self.name(report),
            report=report,
            original=report,
            facts=screen.about(report),
            caveats=facts.caveats(report, KINDS[report.kind]).values(),
            kind=KINDS[report.kind],
            totals=screen.totals(report),
            sheet=sheet.of(report, request.GET),
            same_request=_same_request(report) | {"csv_style": preferred_style(user)},
            formats=KINDS[report.kind].formats,
            may_make=report.kind in access.kinds(user, access.MAKE),
        )

    def _page(self, request: HttpRequest, template: str, **context: Any) -> HttpResponse:
        shared = self.admin_site.each_context(request) | {"opts": self.opts}
        return render(request, f"admin/reports/{template}.html", shared | context)


def _same_request(report: Report) -> dict[str, str]:
    return {
        "kind": report.kind,
        "group_by": report.group_by,
        "first_day": str(report.first_day),
        "last_day": str(report.last_day),
        "table": report.table.slug if report.table else "",
        "player": report.player.username if report.player else "",
    }


def _refused(request: HttpRequest, pk: int, refusal: Refusal) -> HttpResponse:
    if refusal.status == HTTPStatus.FORBIDDEN:
        raise PermissionDenied(refusal.detail)
    messages.error(request, refusal.detail)
    return redirect(_PAGE, pk)


def _progress(request: HttpRequest, pk: int) -> HttpResponse:
    try:
        report = actions.find(signed_in(request), pk)
    except Refusal as refusal:
        return _refused(request, pk, refusal)
    if not report.in_progress:
        return HttpResponseClientRefresh()
    return render(request, "admin/reports/_progress.html", {"report": report})


def _download(request: HttpRequest, pk: int) -> HttpResponseBase:
    try:
        return actions.download(signed_in(request), pk)
    except Refusal as refusal:
        return _refused(request, pk, refusal)


def _retry(request: HttpRequest, pk: int) -> HttpResponse:
    try:
        actions.retry(signed_in(request), pk)
    except Refusal as refusal:
        return _refused(request, pk, refusal)
    return redirect(_PAGE, pk)
