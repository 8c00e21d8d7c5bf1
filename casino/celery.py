"""The Celery application. Tasks live in each app's `tasks` module."""

import logging
import os

from celery import Celery, signals
from kombu.transport import TRANSPORT_ALIASES

from casino.monitoring import request_ids

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "casino.settings")

TRANSPORT_ALIASES["pgmq"] = "casino.ops.database.queue:Transport"

app = Celery("casino")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
request_ids.follow_into_jobs()


@signals.setup_logging.connect  # type: ignore[untyped-decorator]
def _keep_our_logging(loglevel: int, **_: object) -> None:
    """Without a receiver, Celery would replace the handlers with its own."""
    logging.getLogger().setLevel(loglevel)
