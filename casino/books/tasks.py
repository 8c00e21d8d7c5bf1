import logging

from celery import shared_task

from accounts.core.refusals import Code, Refusal
from casino.books import closing, runs

logger = logging.getLogger(__name__)


@shared_task  # type: ignore[untyped-decorator]
def close_days() -> None:
    try:
        closing.close_due()
    except Refusal as refusal:
        if refusal.code != Code.BUSY:
            raise
        logger.warning("The gaming day waits to be closed: a lock was busy")
    finally:
        # Even if closing failed, since that is when the books most need checking.
        runs.request_daily()


@shared_task  # type: ignore[untyped-decorator]
def reconcile_waiting() -> None:
    while runs.run_next():
        pass
