from celery import shared_task

from baccarat.betting import sessions


@shared_task  # type: ignore[untyped-decorator]
def end_idle_sessions() -> None:
    sessions.end_lapsed()
