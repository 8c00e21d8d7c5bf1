"""The list of imports, the upload, and each import's preview, progress and outcome."""

from collections.abc import Sequence
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django_htmx.http import HttpResponseClientRefresh

from accounts import imports
from accounts.admin import reviews
from accounts.admin.common.actions import attempt
from accounts.admin.common.base import ReadOnlyAdmin
from accounts.admin.common.columns import Amount, Column, Link, Time, admin_url
from accounts.admin.imports import review
from accounts.admin.imports.forms import Ask, ChooseColumns, Discard, UploadForm, upload_of
from accounts.core.csv_cells import csv_lines, inert
from accounts.core.web import signed_in
from accounts.imports import drafts
from accounts.imports.reading.results import Problem, Reading
from accounts.models import ImportUpload, PlayerImport

LABEL = "accounts.playerimport"
PAGE_ROWS = 50
Status = PlayerImport.Status

reviews.BY_KIND[imports.APPROVAL_KIND] = review.of_import
reviews.LEFT_TO_A_JOB[imports.APPROVAL_KIND] = "Follow it under Imports."


@admin.register(PlayerImport)
class PlayerImportAdmin(ReadOnlyAdmin):
    """Everyone who may approve or audit an import sees its usernames and money. Only administrators see the rest."""

    list_display = (
        "id",
        "status",
        Column(lambda row: f"{row.player_count:,}", "players"),
        Amount("total", "opening balances"),
        Column("uploaded_by"),
        Time("uploaded_at", "uploaded"),
    )
    list_select_related = ("uploaded_by",)
    list_filter = ("status",)
    search_help_text = "Id"
    form_actions = (Ask(), ChooseColumns(), Discard())
    record_template = "admin/imports/import.html"

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(imports.PERMISSION)

    def get_custom_urls(self) -> tuple[Any, ...]:
        return (
            *super().get_custom_urls(),
            ("<int:object_id>/progress/", "accounts_playerimport_progress", _progress),
            ("<int:object_id>/errors/", "accounts_playerimport_errors", _errors),
        )

    def get_details(self, request: HttpRequest, record: PlayerImport) -> Sequence[Any]:
        asked = ["invite", Link("accounts.approval", "approval_id", "approval")] if record.approval_id else []
        ended = [Time("finished_at", "ended"), "gaming_day"] if record.finished_at else []
        return ["status", *self.list_display[4:], *asked, *ended]

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()

        def upload() -> PlayerImport:
            file = form.cleaned_data["file"]
            return imports.upload(signed_in(request), file.name, file.read())

        if draft := attempt(form, upload):
            reading = Reading.from_json(draft.upload.reading)
            is_unclear = any(not column.field for column in reading.columns) or reading.questions
            return redirect(admin_url(LABEL, "columns" if is_unclear else "change", draft.pk))
        return self.render(request, "admin/imports/upload.html", None, title="Import players", form=form)

    def record_context(self, request: HttpRequest, record: PlayerImport) -> dict[str, Any]:
        stored, sees_all = upload_of(record), self.has_add_permission(request)
        reading = _reading(record, stored)
        context = super().record_context(request, record)
        if reading.errors:
            context["buttons"] = [button for button in context["buttons"] if button[0] != Ask.label]
        # A draft's errors quote its cells. Later ones are clashes, which name only usernames.
        may_read = sees_all or record.status != Status.DRAFT
        return context | {
            "reading": reading,
            "sees_all": sees_all,
            "file_name": stored.name if stored and sees_all else "",
            "errors": may_read and Paginator(reading.errors, PAGE_ROWS).get_page(request.GET.get("errors")),
            "players": may_read
            and Paginator(reading.players, PAGE_ROWS).get_page(request.GET.get("players")),
            "notes": reading.notes if may_read else [],
        }


def _reading(record: PlayerImport, stored: ImportUpload | None) -> Reading:
    if stored and record.status != Status.APPROVED:
        return drafts.preview(stored)
    return Reading(errors=[Problem(*clash) for clash in record.clashes])


def _progress(request: HttpRequest, object_id: str, model_admin: PlayerImportAdmin) -> HttpResponse:
    record = model_admin.get_record(request, object_id)
    if record.status != Status.APPROVED:
        return HttpResponseClientRefresh()
    return render(request, "admin/imports/_progress.html", {"original": record})


def _errors(request: HttpRequest, object_id: str, model_admin: PlayerImportAdmin) -> HttpResponse:
    if not model_admin.has_add_permission(request):
        raise PermissionDenied
    record = model_admin.get_record(request, object_id)
    errors = _reading(record, upload_of(record)).errors
    rows = [Problem._fields, *((row, inert(column or ""), inert(message)) for row, column, message in errors)]
    disposition = content_disposition_header(True, f"import-{record.pk}-errors.csv") or ""
    return HttpResponse(
        "\ufeff" + csv_lines(rows), "text/csv; charset=utf-8", headers={"Content-Disposition": disposition}
    )
