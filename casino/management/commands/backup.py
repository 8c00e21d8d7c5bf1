import os
import signal
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandParser

from casino.ops.backups import passphrases
from casino.ops.backups.backup import back_up
from casino.ops.database.diagnosis import require_database
from casino.ops.errors import LaunchError
from casino.ops.local.closed import private_database

_PLAIN = "Keep it secret: it holds personal data and the seeds of shoes still in play. It lacks the key of the seals."
_ENCRYPTED = "It is encrypted. Keep the passphrase somewhere else: nothing can open the file without it."


class Command(BaseCommand):
    help = "Write the database and the report files to one file. Safe during play."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="a new file, such as casino-2026-12-31.zip")
        parser.add_argument(
            "--encrypt", action="store_true", help="ask for a passphrase, unless one is given"
        )
        passphrases.add_argument(parser)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        passphrase = passphrases.for_backup(options["passphrase_file"], encrypt=options["encrypt"])
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the draft is removed
        try:
            with ExitStack() as stack:
                is_private = (
                    not os.environ.get("DATABASE_URL") and (settings.CASINO_HOME / "postgres").is_dir()
                )
                if not (is_private and stack.enter_context(private_database())):
                    require_database()
                manifest = back_up(file, self.stderr.write, passphrase)
        except OSError as error:
            raise LaunchError(f"Cannot write {file}: {error.strerror or error}.") from error
        self.stdout.write(
            f"Wrote {file}: the casino as of {manifest.made_at:%Y-%m-%d %H:%M:%S %Z}.\n"
            + (_ENCRYPTED if passphrase else _PLAIN)
        )
