from celery import shared_task

from accounts.core.refusals import Code, Refusal
from casino.revenue import keeping

# Less than the time between runs, so that filling in a long history takes only one of the worker's threads.
KEEPING_SECONDS = 8


@shared_task  # type: ignore[untyped-decorator]
def keep_revenue() -> None:
    try:
        keeping.catch_up(KEEPING_SECONDS)
    except Refusal as refusal:
        if refusal.code != Code.BUSY:  # Busy means that another run is doing the work.
            raise
