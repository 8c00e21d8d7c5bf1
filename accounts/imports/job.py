"""Applying approved imports, one at a time. Safe to repeat, to run twice at once, and to kill at any point."""

import logging
from collections.abc import Sequence
from functools import partial
from typing import Any

import psycopg
from django.db import IntegrityError
from django.db.models import F

from accounts import audit
from accounts.core.actions import action
from accounts.core.refusals import Code, Refusal
from accounts.core.sql import databases
from accounts.core.sql.outages import outage_behind
from accounts.imports import applying, drafts
from accounts.imports.reading.results import Problem
from accounts.models import PlayerImport

MAX_ATTEMPTS = 3
LOCK = 0x696D_7072_7400_0001
_CLASHED = "Some rows collide with accounts that were made or changed after the preview."
# Skips a row that is locked, since nothing should wait for a progress bar.
_PROGRESS = """
    UPDATE accounts_playerimport SET progress = %s WHERE id = (
        SELECT id FROM accounts_playerimport WHERE id = %s AND status = 'approved' FOR NO KEY UPDATE SKIP LOCKED
    )
"""

logger = logging.getLogger(__name__)


def run_waiting() -> None:
    waiting = PlayerImport.objects.filter(status=PlayerImport.Status.APPROVED)
    if not waiting.exists():
        return
    with databases.holding(LOCK) as lock:
        if lock is not None:
            for approved in waiting.order_by("approval__decided_at", "pk"):
                _run(approved, lock)


def _run(approved: PlayerImport, lock: psycopg.Connection[Any]) -> None:
    # The lock was free, so whoever made the earlier attempts is dead.
    if approved.attempts >= MAX_ATTEMPTS:
        _fail(approved.pk, f"It was interrupted {MAX_ATTEMPTS} times. The worker may have run out of memory.")
        return
    row = PlayerImport.objects.filter(pk=approved.pk, status=PlayerImport.Status.APPROVED)
    row.update(attempts=F("attempts") + 1, progress=1)
    try:
        applying.apply(approved.pk, partial(_report, lock, approved.pk))
    except applying.ClashError as clash:
        _fail(approved.pk, _CLASHED, clash.problems)
    except Exception as error:
        if outage_behind(error):
            logger.warning("%s lost the database, and will be redone if need be", approved)
        elif isinstance(error, Refusal) and error.code == Code.BUSY:
            row.update(attempts=F("attempts") - 1, progress=0)
        elif isinstance(error, IntegrityError) and (problems := drafts.preview(approved.upload).errors):
            _fail(approved.pk, _CLASHED, problems)
        else:
            logger.exception("%s failed", approved)
            _fail(
                approved.pk,
                f"An unexpected {type(error).__name__} stopped it. The worker's log has the details.",
            )


def _report(lock: psycopg.Connection[Any], import_id: int, percent: int) -> None:
    lock.execute(_PROGRESS, [percent, import_id])


@action
def _fail(import_id: int, why: str, problems: Sequence[Problem] = ()) -> None:
    failed = drafts.lock(import_id)
    if failed.status == PlayerImport.Status.APPROVED:
        failed.failure, failed.clashes, failed.progress = why, list(problems), 0
        drafts.finish(failed, PlayerImport.Status.FAILED)
        audit.record(None, "import_failed", failed, why)
