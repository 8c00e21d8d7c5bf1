"""Asking for, reading and retrying reports, for admin and the API alike."""

from datetime import date
from functools import partial

from django.db import transaction
from django.db.models import QuerySet
from django.http import FileResponse

from accounts import audit
from accounts.calendar import days
from accounts.core import rights
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.models import User
from baccarat.models import Table
from casino.reports import tasks
from casino.reports.kinds import KINDS
from casino.reports.models import Report

MAKE = "reports.add_report"
READ = "reports.view_report"
EARLIEST_DAY = date(2000, 1, 1)
LATEST_DAY = date(2100, 12, 31)
MAX_DAYS = 731

_CONTENT_TYPES: dict[str, str] = {
    Report.Format.CSV: "text/csv; charset=utf-8",
    Report.Format.XLSX: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


@action
def request(
    user: User, kind: str, first_day: date, last_day: date, format: str, table: str = "", player: str = ""
) -> Report:
    """Queue a report. `table` is a slug and `player` a username; empty means all."""
    rights.require(user, MAKE)
    if kind not in KINDS:
        raise Refusal(Code.INVALID, "The kind must be one of: {kinds}.", field="kind", kinds=", ".join(KINDS))
    if format not in Report.Format.values:
        formats = ", ".join(Report.Format.values)
        raise Refusal(Code.INVALID, "The format must be one of: {formats}.", field="format", formats=formats)
    _check_period(first_day, last_day)
    if table and not KINDS[kind].by_table:
        raise Refusal(
            Code.INVALID,
            "A wallet belongs to no table, so the {kind} report takes none.",
            field="table",
            kind=kind,
        )
    now = days.now()
    report = Report.objects.create(
        kind=kind,
        format=format,
        first_day=first_day,
        last_day=last_day,
        table=_table(table) if table else None,
        player=_player(player) if player else None,
        requested_by=user,
        requested_at=now,
        queued_at=now,
    )
    _queue(user, "report_requested", report)
    return report


@action
def request_for_closed_day(day: date) -> list[Report]:
    """Queue the day's workbook of each kind, once however often this is called."""
    now = days.enter().now
    reports = []
    for kind in KINDS:
        report, is_new = Report.objects.get_or_create(
            kind=kind,
            last_day=day,
            requested_by=None,
            defaults={"format": Report.Format.XLSX, "first_day": day, "requested_at": now, "queued_at": now},
        )
        if is_new:
            _queue(None, "report_requested", report)
        reports.append(report)
    return reports


@action
def retry(user: User, report_id: int) -> Report:
    rights.require(user, MAKE)
    if not Report.objects.filter(pk=report_id, status=Report.Status.FAILED).update(
        status=Report.Status.QUEUED, queued_at=days.now(), attempts=0, error=""
    ):
        if find(user, report_id).status == Report.Status.DONE:
            raise Refusal(Code.WRONG_STATE, "Only a failed report can be retried, and this one is done.")
        raise Refusal(Code.WRONG_STATE, "Only a failed report can be retried, and this one is being made.")
    report = find(user, report_id)
    _queue(user, "report_retried", report)
    return report


def readable(user: User) -> QuerySet[Report]:
    rights.require(user, READ)
    return Report.objects.select_related("table", "player", "requested_by")


def find(user: User, report_id: int) -> Report:
    if report := readable(user).filter(pk=report_id).first():
        return report
    raise Refusal(Code.NOT_FOUND, "There is no such report.")


def download(user: User, report_id: int) -> FileResponse:
    report = find(user, report_id)
    if report.status == Report.Status.FAILED:
        raise Refusal(Code.WRONG_STATE, "This report failed, so it has no file to download.")
    if report.status != Report.Status.DONE:
        raise Refusal(Code.WRONG_STATE, "This report is still being made, so it has no file to download yet.")
    if not report.file.storage.exists(report.file.name):
        raise Refusal(Code.NOT_FOUND, "This report's file is no longer in storage. Ask for the report again.")
    _record(user, "report_downloaded", report)
    return FileResponse(
        report.file.storage.open(report.file.name),
        as_attachment=True,
        filename=report.download_name,
        content_type=_CONTENT_TYPES[report.format],
        headers={"Cache-Control": "private, no-store"},
    )


def _queue(user: User | None, what: str, report: Report) -> None:
    _record(user, what, report)
    transaction.on_commit(partial(tasks.send_soon, report.pk), robust=True)


def _record(user: User | None, what: str, report: Report) -> None:
    details = {"kind": report.kind, "days": report.period, "format": report.format}
    filters = {
        name: str(value) for name, value in [("table", report.table), ("player", report.player)] if value
    }
    audit.record(user, what, report, after=details | filters)


def _check_period(first_day: date, last_day: date) -> None:
    for field, day in [("from", first_day), ("to", last_day)]:
        if not EARLIEST_DAY <= day <= LATEST_DAY:
            message = "Choose days from {first} to {last}, not {day}."
            raise Refusal(Code.INVALID, message, field=field, first=EARLIEST_DAY, last=LATEST_DAY, day=day)
    if last_day < first_day:
        message = "The last day, {last}, is before the first, {first}."
        raise Refusal(Code.INVALID, message, field="to", first=first_day, last=last_day)
    if (last_day - first_day).days >= MAX_DAYS:
        raise Refusal(
            Code.INVALID,
            "A report covers at most {days} days. Ask for it in parts.",
            field="to",
            days=MAX_DAYS,
        )


def _table(slug: str) -> Table:
    if slug.isprintable():
        for name in ("slug", "former_slugs__slug"):
            if table := Table.objects.filter(**{name: slug}).first():
                return table
    raise Refusal(Code.INVALID, "There is no table {slug!r}.", field="table", slug=slug)


def _player(username: str) -> User:
    if username.isprintable() and (player := User.objects.named(username)) and hasattr(player, "wallet"):
        return player
    raise Refusal(Code.INVALID, "There is no player {username!r}.", field="player", username=username)
