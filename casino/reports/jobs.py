"""Making a report's file. Safe to repeat, to run twice at once, and to kill at any point."""

import logging
import secrets
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, closing
from pathlib import Path
from typing import Any

import psycopg
from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import DatabaseError, transaction
from django.db.models import QuerySet

from accounts.calendar import days
from accounts.core.sql import databases
from accounts.core.sql.outages import lost_connection_behind
from accounts.core.sql.snapshots import snapshot
from accounts.models import House
from casino.reports import pages, replica
from casino.reports.kinds import KINDS
from casino.reports.layout import TOTAL_LABELS, Row, Totals
from casino.reports.models import Report
from casino.reports.writers import WRITERS

MAX_ATTEMPTS = 3
PROGRESS_SECONDS = 0.5
SCRATCH = "scratch"
_LOCK_BASE = 0x7270_7274 << 32

logger = logging.getLogger(__name__)
LockConnection = psycopg.Connection[Any]


class CannotBeMadeError(Exception):
    """Its message tells whoever asked for the report what to do."""


def run(report_id: int) -> None:
    with hold(report_id) as lock:
        if lock is None:
            return
        report = Report.objects.get(pk=report_id)
        if not report.in_progress:
            return
        # The lock was free, so if the report says that it is running, its worker is dead.
        if report.attempts >= MAX_ATTEMPTS:
            why = "The worker or the database may have run out of memory."
            reason = f"This report was interrupted {MAX_ATTEMPTS} times. {why}"
            _take_over(report, status=Report.Status.FAILED, error=reason, file="")
            return
        try:
            if prepare := KINDS[report.kind].prepare:
                prepare(report)
            if _begin(report):
                _make(report, lock)
        except Exception as error:
            if lost_connection_behind(error):
                # Its last commit may have gone through, so the files stay for the next attempt to judge.
                logger.warning("%s lost the database, and will be redone if need be", report)
                return
            logger.exception("%s failed", report)
            _fail(report, _explain(error))


def hold(report_id: int) -> AbstractContextManager[LockConnection | None]:
    return databases.holding(_LOCK_BASE + report_id)


def _own(report: Report) -> QuerySet[Report]:
    """The row, unless another attempt has taken over, as it may if this one's connection was cut."""
    return Report.objects.filter(pk=report.pk, file=report.file.name, status=report.status)


@transaction.atomic
def _take_over(report: Report, **changes: Any) -> bool:
    """Update the row before deleting files: an attempt that lost only its lock may have just finished."""
    if not _own(report).update(progress=0, **changes):
        return False
    _discard(report)
    return True


def _begin(report: Report) -> bool:
    _sweep_scratch()
    # A replica is known to hold what was committed before this attempt began, and no more.
    report.made_at = days.now()
    name = f"reports/{report.pk}-{secrets.token_hex(8)}.{report.format}"
    if not _take_over(report, status=Report.Status.RUNNING, file=name, attempts=report.attempts + 1):
        return False
    report.status, report.file = Report.Status.RUNNING, name
    return True


def _make(report: Report, lock: LockConnection) -> None:
    draft, pages_draft = _drafts(report)
    totals = replica.read(report, lambda: _write(report, lock, on_primary=False))
    if totals is None:
        totals = _write(report, lock, on_primary=True)
    with draft.open("rb") as file, pages_draft.open("rb") as pages_file:
        stored_as = default_storage.save(report.file.name, File(file))
        default_storage.save(report.pages_name, File(pages_file))
    shutil.rmtree(draft.parent, ignore_errors=True)
    if not _own(report).update(
        status=Report.Status.DONE,
        progress=100,
        file=stored_as,
        made_at=report.made_at,
        provisional=report.provisional,
        rows=totals.rows,
        totals={TOTAL_LABELS[is_test]: sums for is_test, sums in totals.lines().items()},
    ):
        default_storage.delete(stored_as)
        default_storage.delete(report.pages_name)


def _write(report: Report, lock: LockConnection, *, on_primary: bool) -> Totals:
    kind = KINDS[report.kind]
    draft, pages_draft = _drafts(report)
    shutil.rmtree(draft.parent, ignore_errors=True)  # The replica may have got part of the way.
    draft.parent.mkdir(mode=0o700, parents=True)
    with snapshot(durable=True, work_mem="32MB", jit="off"), closing(kind.rows(report)) as rows:
        closed_through = House.objects.get().closed_through
        if on_primary:
            report.made_at = days.now()
        report.provisional = closed_through is None or closed_through < report.last_day
        totals = Totals(kind, report)
        watched = _watch(rows, totals, kind.expected_rows(report), report, lock)
        with closing(pages.keep(pages_draft, kind.columns, watched)) as kept:
            WRITERS[report.format](draft, report, kind, kept, totals)
    return totals


def _watch(
    rows: Iterable[Row], totals: Totals, expected: int, report: Report, lock: LockConnection
) -> Iterator[Row]:
    """Add up the rows as they pass, and publish progress. The last 5% stands for storing the file."""
    next_at = 0.0
    for row in rows:
        totals.add(row)
        if time.monotonic() >= next_at:
            percent = 5 + 90 * totals.rows // max(expected, totals.rows)
            lock.execute(
                "UPDATE reports_report SET progress = %s WHERE id = %s AND file = %s",
                [percent, report.pk, report.file.name],
            )
            next_at = time.monotonic() + PROGRESS_SECONDS
        yield row


def _fail(report: Report, why: str) -> None:
    # Files first: on a full disk, the database may need the room to record the failure.
    _discard(report)
    _own(report).update(status=Report.Status.FAILED, error=why, file="", progress=0)


def _explain(error: Exception) -> str:
    if isinstance(error, CannotBeMadeError):
        return str(error)
    if isinstance(error, OSError):
        return f"The file could not be written: {error.strerror or type(error).__name__}."
    if isinstance(error, DatabaseError | psycopg.Error):
        first_line = str(error).partition("\n")[0]
        return f"The database could not finish the report: {first_line}."
    return f"An unexpected {type(error).__name__} stopped the report. The worker's log has the details."


def scratch(report: Report) -> Path:
    return Path(settings.CASINO_HOME, SCRATCH, Path(report.file.name).stem)


def _drafts(report: Report) -> tuple[Path, Path]:
    """Of the file, and of its pages for the screen."""
    return scratch(report) / f"draft.{report.format}", scratch(report) / "pages"


def _sweep_scratch() -> None:
    """Remove this node's drafts that no attempt owns: a killed job may have been redone on another node."""
    # Listed first, since an attempt is recorded before its draft is begun.
    drafts = list(Path(settings.CASINO_HOME, SCRATCH).glob("*"))
    owned = {scratch(report) for report in Report.objects.filter(status=Report.Status.RUNNING)}
    for draft in set(drafts) - owned:
        shutil.rmtree(draft, ignore_errors=True)


def _discard(report: Report) -> None:
    """Remove whatever the report's latest attempt has written."""
    if not report.file:
        return
    shutil.rmtree(scratch(report), ignore_errors=True)
    try:
        default_storage.delete(report.file.name)
        default_storage.delete(report.pages_name)
    except Exception:
        logger.exception("The unfinished file %s could not be removed", report.file.name)
