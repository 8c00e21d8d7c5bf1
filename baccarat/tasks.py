from celery import shared_task

from accounts.core.refusals import Code, Refusal
from baccarat import summaries
from baccarat.betting import sessions

# Less than the time between runs, so that a long backlog takes only one of the worker's threads.
SUMMARISING_SECONDS = 8


@shared_task  # type: ignore[untyped-decorator]
def end_idle_sessions() -> None:
    sessions.end_lapsed()


@shared_task  # type: ignore[untyped-decorator]
def summarise() -> None:
    try:
        summaries.catch_up(SUMMARISING_SECONDS)
    except Refusal as refusal:
        if refusal.code != Code.BUSY:  # Busy means that another run is doing the work.
            raise
