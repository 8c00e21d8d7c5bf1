import signal
from threading import Event
from typing import Any

from django.core.management.base import BaseCommand

from accounts.core import counters
from baccarat.play.runner import Runner, calm_the_collector
from casino.monitoring import heartbeat
from casino.ops.database import watchdog
from casino.ops.database.diagnosis import require_database


class Command(BaseCommand):
    help = "Run the shared tables: close betting, turn the cards and settle."
    requires_system_checks = []  # `prepare` has run them

    def handle(self, *args: Any, **options: Any) -> None:
        require_database()
        watchdog.enable()
        calm_the_collector()
        stop = Event()
        for stopping in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stopping, lambda *_: stop.set())
        with counters.publishing():
            Runner().run(stop, heartbeat.beat)
