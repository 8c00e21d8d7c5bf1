from celery import shared_task

from accounts.core.refusals import Code, Refusal
from casino.risk import job, numbers

# Less than the time between runs, so that a backlog leaves the processor to play for some of the time.
WORKING_SECONDS = 6


@shared_task  # type: ignore[untyped-decorator]
def raise_alerts() -> None:
    numbers.skip_audit_ids()
    try:
        job.run(WORKING_SECONDS)
    except Refusal as refusal:
        if refusal.code != Code.BUSY:  # The next run takes up what this one left.
            raise
