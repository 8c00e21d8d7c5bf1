import os
import warnings
from typing import Any

from celery import signals
from celery.exceptions import CPendingDeprecationWarning, SecurityWarning
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from accounts.core import counters
from casino.celery import app
from casino.monitoring import heartbeat
from casino.ops.database.diagnosis import require_database
from casino.partners.webhooks import sender
from casino.seals import sealing


class Command(BaseCommand):
    help = "Run background jobs, such as reports, and send partners' webhooks."
    requires_system_checks = []  # `prepare` has run them

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--concurrency", type=int, default=4, help="jobs at once; default: %(default)s")

    def handle(self, *args: Any, concurrency: int, verbosity: int, **options: Any) -> None:
        if concurrency < 1:
            raise CommandError("--concurrency must be at least 1.")
        require_database()
        sealing.warn_if_keyless()
        os.environ["CELERY_SKIP_CHECKS"] = "1"
        # After a lost connection Celery warns that jobs may run twice. Ours are safe to repeat.
        warnings.simplefilter("ignore", CPendingDeprecationWarning)
        if settings.CASINO_LOCAL:
            warnings.simplefilter("ignore", SecurityWarning)  # Celery warns about running as root.
        signals.worker_ready.connect(heartbeat.follow_worker)
        signals.task_postrun.connect(_count_job)
        self._work(concurrency, verbosity)

    @counters.publishing()
    @sender.sending()
    def _work(self, concurrency: int, verbosity: int) -> None:
        app.start(
            [
                "--quiet",
                "worker",
                # Threads share psycopg's pool safely and stop promptly, unlike forked children.
                "--pool=threads",
                f"--concurrency={concurrency}",
                f"--loglevel={'INFO' if verbosity > 1 else 'WARNING'}",
                "--without-gossip",
                "--without-mingle",
                "--without-heartbeat",
            ]
        )


def _count_job(state: str | None, **_: object) -> None:
    counters.count("jobs", "success" if state == "SUCCESS" else "failure")
