import resource
from contextlib import suppress
from typing import Any

import uvicorn
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from baccarat.management.machine import cores
from casino.ops.database.diagnosis import require_database
from casino.ops.local.ports import DEFAULT_PORT, LOOPBACK, port_number, require_free

OPEN_FILES = 65_536


class Command(BaseCommand):
    help = "Serve the pages and the API."
    requires_system_checks = []  # `prepare` has run them

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default=LOOPBACK, help="default: %(default)s")
        parser.add_argument("--port", type=port_number, default=DEFAULT_PORT, help="default: %(default)s")
        parser.add_argument("--workers", type=int, help="processes; default: one per core, at most 4")

    def handle(self, *args: Any, host: str, port: int, workers: int | None, **options: Any) -> None:
        if workers is None:
            workers = settings.CASINO_WEB_WORKERS or min(cores(), 4)
        if workers < 1:
            raise CommandError("The web server needs at least one worker.")
        require_database()
        require_free(port, host)
        _ = settings.SECRET_KEY  # without one, fail now and not at every request
        _allow_many_open_files()
        uvicorn.run(
            "casino.server:application",
            host=host,
            port=port,
            workers=workers,
            http="casino.http.arrival:NotingArrival",
            loop="casino.http.accepting:new_loop",
            backlog=4096,
            ws="none",
            forwarded_allow_ips=settings.CASINO_TRUSTED_PROXIES,
            log_config=None,  # Keep the casino's logging settings.
            log_level="info" if options["verbosity"] > 1 else "warning",
            access_log=options["verbosity"] > 1,
            server_header=False,
            timeout_graceful_shutdown=10,
            timeout_worker_healthcheck=60,  # a busy machine is not a hung worker
        )


def _allow_many_open_files() -> None:
    """Each live page holds a socket, and a process usually starts with room for only 256 or 1,024."""
    now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = OPEN_FILES if most == resource.RLIM_INFINITY else min(most, OPEN_FILES)
    if 0 <= now < wanted:
        with suppress(ValueError, OSError):  # macOS may keep a lower limit than it states.
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
