from celery import shared_task

from casino.partners.webhooks import log


@shared_task  # type: ignore[untyped-decorator]
def forget_old_webhooks() -> None:
    log.forget_old()
