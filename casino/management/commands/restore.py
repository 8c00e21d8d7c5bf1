import os
import signal
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandParser
from django.db import DatabaseError

from casino.monitoring import logs
from casino.ops.backups import archive, passphrases
from casino.ops.backups.restore import require_fit, restore
from casino.ops.database.diagnosis import require_database
from casino.ops.errors import LaunchError
from casino.ops.local.closed import private_database


class Command(BaseCommand):
    help = "Load a backup into an empty installation, ending its software shoes and refunding their bets."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="from `casino backup`")
        passphrases.add_argument(parser)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # Clean up on SIGTERM, as on Ctrl-C.
        passphrase = partial(passphrases.for_restore, options["passphrase_file"])
        try:
            with archive.reading(file, passphrase) as (contents, manifest), ExitStack() as stack:
                require_fit(manifest)
                if os.environ.get("DATABASE_URL"):
                    require_database()
                elif not stack.enter_context(private_database()):
                    raise LaunchError(
                        f"A casino is running in {settings.CASINO_HOME}. Set CASINO_HOME to a new folder."
                    )
                retired = restore(contents, manifest)
        except (OSError, DatabaseError) as error:
            raise LaunchError(f"The restore failed: {logs.scrub(str(error), [error])}") from error
        self.stdout.write(
            f"Restored the casino as of {manifest.made_at:%Y-%m-%d %H:%M:%S %Z}. "
            f"Shoes ended: {retired.shoes:,}. Open bets refunded: {retired.bets:,}.\n"
            "Start it, then run `casino reconcile`."
        )
