import os
from typing import Any

from django.core.management.base import BaseCommand

from casino.celery import app
from casino.ops.database.diagnosis import require_database


class Command(BaseCommand):
    help = "Queue the periodic jobs. Run one."
    requires_system_checks = []  # `prepare` has run them

    def handle(self, *args: Any, verbosity: int, **options: Any) -> None:
        require_database()
        os.environ["CELERY_SKIP_CHECKS"] = "1"
        # Each job finds its own work in the database, so the schedule needs no file to remember it.
        scheduler = "--scheduler=casino.monitoring.heartbeat:BeatingScheduler"
        app.start(["--quiet", "beat", scheduler, f"--loglevel={'INFO' if verbosity > 1 else 'WARNING'}"])
