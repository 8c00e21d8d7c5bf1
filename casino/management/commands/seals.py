from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from accounts.core.refusals import Refusal
from casino.ops.local.files import write_secret
from casino.seals import format, keys, recovery, sealing, status


class Command(BaseCommand):
    help = "Seal any closed day that waits, and show the latest seal. Also makes and changes the key."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        one = parser.add_mutually_exclusive_group()
        one.add_argument("--new-key", action="store_true", help="print a private key for CASINO_SEAL_KEY")
        one.add_argument(
            "--rotate", action="store_true", help=f"put a new key in the data folder's {keys.FILE}"
        )
        one.add_argument(
            "--accept",
            metavar="REASON",
            help="take the database's seals as the true ones, after recovering it without `casino restore`",
        )

    def handle(self, *args: Any, new_key: bool, rotate: bool, accept: str | None, **options: Any) -> None:
        try:
            if new_key:
                self.stdout.write(keys.generate())
            elif rotate:
                self._rotate()
            elif accept is not None:
                days = ", ".join(map(str, recovery.accept(accept))) or "none"
                self.stdout.write(f"The database's seals are accepted. Copies set aside: {days}.")
            else:
                self._show()
        except Refusal as refusal:
            raise CommandError(str(refusal)) from refusal
        except (keys.Unusable, sealing.Disputed) as reason:
            lead = "Nothing was changed" if rotate or accept else "No day can be sealed"
            raise CommandError(f"{lead}: {reason}. See docs/finance/seals.md.") from reason

    def _show(self) -> None:
        key = format.public_key(keys.current())
        self.stdout.write(f"Public key: {key}")
        sealing.seal_due()
        sealing.uncopied(key)
        if head := sealing.latest():
            origin = status.ORIGINS[head.signed.statement.origin]
            self.stdout.write(f"{head}: {head.signed.digest}\nSealed: {origin}.")
        self.stdout.write(f"Closed days that wait to be sealed: {sealing.waiting(head).count():,}.")

    def _rotate(self) -> None:
        if settings.CASINO_SEAL_KEY or not keys.held():
            raise keys.Unusable(f"the key is not in {keys.path()}. Put a new one first in CASINO_SEAL_KEY")
        write_secret(keys.path(), f"{keys.generate()}\n{keys.path().read_text().strip()}")
        self.stdout.write(
            f"Public key: {format.public_key(keys.current())}\n"
            "It signs from the next seal, which the key before it will countersign."
        )
