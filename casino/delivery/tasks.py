from celery import shared_task

from casino.delivery import job


@shared_task  # type: ignore[untyped-decorator]
def deliver_reports() -> None:
    job.run()
