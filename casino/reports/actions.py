"""Asking for, reading and retrying reports, for admin and the API alike."""

from collections.abc import Sequence
from datetime import date
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.http import FileResponse

from accounts import audit
from accounts.calendar import days
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.models import User
from baccarat.models import Table
from casino.reports import access, tasks
from casino.reports.access import MAKE, READ
from casino.reports.kinds import DAILY_KINDS, KINDS
from casino.reports.models import Report

EARLIEST_DAY = date(2000, 1, 1)
LATEST_DAY = date(2100, 12, 31)
MAX_DAYS = 731

CONTENT_TYPES: dict[str, str] = {
    Report.Format.CSV: "text/csv; charset=utf-8",
    Report.Format.XLSX: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    Report.Format.ZIP: "application/zip",
}


@action
def request(
    user: User,
    kind: str,
    first_day: date,
    last_day: date,
    format: str,
    table: str = "",
    player: str = "",
    csv_style: str = "",
    group_by: str = "",
) -> Report:
    """Queue a report. `table` is a slug and `player` a username; empty means all."""
    access.require(user, MAKE, kind)
    report = draft(kind, first_day, last_day, format, table, player, csv_style, group_by)
    report.requested_by = user
    report.save()
    queue(user, "report_requested", report)
    return report


def draft(
    kind: str,
    first_day: date,
    last_day: date,
    format: str,
    table: str = "",
    player: str = "",
    csv_style: str = "",
    group_by: str = "",
) -> Report:
    """A report that has passed every check but that of rights. It is not saved."""
    chosen = options(kind, format, table, player, csv_style, group_by)
    check_period(first_day, last_day)
    if check := KINDS[kind].check:
        check(first_day, last_day)
    now = days.now()
    return Report(**chosen, first_day=first_day, last_day=last_day, requested_at=now, queued_at=now)


def options(
    kind: str, format: str, table: str = "", player: str = "", csv_style: str = "", group_by: str = ""
) -> dict[str, Any]:
    """The fields of a Report that say what is in it, apart from its days. Refuses what the kind does not offer."""
    if kind not in KINDS:
        raise Refusal(Code.INVALID, "The kind must be one of: {kinds}.", field="kind", kinds=", ".join(KINDS))
    offered = KINDS[kind]
    if format not in offered.formats:
        formats = ", ".join(offered.formats)
        raise Refusal(Code.INVALID, "The format must be one of: {formats}.", field="format", formats=formats)
    if table and not offered.by_table:
        raise Refusal(
            Code.INVALID, "The {kind} report cannot be narrowed to one table.", field="table", kind=kind
        )
    if player and not offered.by_player:
        raise Refusal(
            Code.INVALID, "The {kind} report cannot be narrowed to one player.", field="player", kind=kind
        )
    if group_by and not offered.groupings:
        raise Refusal(Code.INVALID, "The {kind} report cannot be grouped.", field="group_by", kind=kind)
    style = _one_of(Report.CsvStyle.values, csv_style, "csv_style")
    return {
        "kind": kind,
        "format": format,
        "table": _table(table) if table else None,
        "player": _player(player) if player else None,
        "csv_style": style if format == Report.Format.CSV else Report.CsvStyle.COMMA,
        "group_by": _one_of(offered.groupings or [""], group_by, "group_by"),
    }


def _one_of(choices: Sequence[str], value: str, field: str) -> str:
    """The first is the default."""
    if value and value not in choices:
        raise Refusal(Code.INVALID, "Choose one of: {choices}.", field=field, choices=", ".join(choices))
    return value or choices[0]


@action
def request_for_closed_day(day: date) -> list[Report]:
    """Queue the day's workbook of each daily kind, once however often this is called."""
    now = days.enter().now
    reports = []
    for kind in DAILY_KINDS:
        report, is_new = Report.objects.get_or_create(
            kind=kind,
            last_day=day,
            requested_by=None,
            defaults=options(kind, Report.Format.XLSX)
            | {"first_day": day, "requested_at": now, "queued_at": now},
        )
        if is_new:
            queue(None, "report_requested", report)
        reports.append(report)
    return reports


@action
def retry(user: User, report_id: int) -> Report:
    access.require(user, MAKE)
    access.require(user, MAKE, find(user, report_id).kind)
    if not Report.objects.filter(pk=report_id, status=Report.Status.FAILED).update(
        status=Report.Status.QUEUED, queued_at=days.now(), attempts=0, error=""
    ):
        if find(user, report_id).status == Report.Status.DONE:
            raise Refusal(Code.WRONG_STATE, "Only a failed report can be retried, and this one is done.")
        raise Refusal(Code.WRONG_STATE, "Only a failed report can be retried, and this one is being made.")
    report = find(user, report_id)
    queue(user, "report_retried", report)
    return report


def readable(user: User) -> QuerySet[Report]:
    access.require(user, READ)
    reports = Report.objects.filter(kind__in=access.kinds(user, READ))
    return reports.select_related("table", "player", "requested_by")


def find(user: User, report_id: int) -> Report:
    if report := readable(user).filter(pk=report_id).first():
        return report
    if kind := Report.objects.filter(pk=report_id).values_list("kind", flat=True).first():
        access.require(user, READ, kind)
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
        content_type=CONTENT_TYPES[report.format],
        headers={"Cache-Control": "private, no-store"},
    )


def queue(user: User | None, what: str, report: Report) -> None:
    _record(user, what, report)
    transaction.on_commit(partial(tasks.send_soon, report.pk), robust=True)


def _record(user: User | None, what: str, report: Report) -> None:
    details = {"kind": report.kind, "days": report.period, "format": report.format}
    filters = {
        name: str(value) for name in ("table", "player", "group_by") if (value := getattr(report, name))
    }
    audit.record(user, what, report, after=details | filters)


def check_period(first_day: date, last_day: date) -> None:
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
