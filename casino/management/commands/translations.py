from typing import Any

from django.core.management.base import BaseCommand, CommandError

from casino.ops import home
from casino.ops.translations import catalogues


class Command(BaseCommand):
    help = "In a checkout, collect the text to translate, compile the catalogues and list what they lack."
    requires_system_checks = ()

    def handle(self, *args: Any, **options: Any) -> None:
        if not home.CHECKOUT:
            raise CommandError(
                "Run this in a checkout of the source. An installed casino has its translations."
            )
        faults: list[str] = []
        for catalogue in catalogues.collect(home.CHECKOUT):
            catalogue.path.parent.mkdir(parents=True, exist_ok=True)
            for path, content in catalogue.files().items():
                path.write_bytes(content)
            faults += catalogue.faults()
        if faults:
            raise CommandError("\n".join([*faults, "Mend these in casino/locale/, and run this again."]))
        self.stdout.write("Everything is translated and compiled.")
