"""What `odds` and `replay` share."""

from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from rich.console import Console

from accounts.core import currency
from baccarat.engine.rules import PRESETS, Rules, Style


class OfflineCommand(BaseCommand):
    """Needs no database, secret key or data folder."""

    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--rules",
            default=Style.COMMISSION.value,
            metavar="NAME",
            help=f"one of {', '.join(PRESETS)} (default: %(default)s)",
        )
        parser.add_argument("--json", action="store_true", help="print JSON instead of tables")

    def execute(self, *args: Any, **options: Any) -> str | None:
        currency.use_standard()
        return super().execute(*args, **options)

    def preset(self, name: str) -> Rules:
        """With every bet on offer, since any table may switch any of them on."""
        if name not in PRESETS:
            raise CommandError(f"There are no rules called {name!r}; choose from {', '.join(PRESETS)}.")
        return PRESETS[name].with_every_bet()

    def console(self, options: dict[str, Any]) -> Console:
        # Rich writes its own line ends.
        self.stdout.ending = ""
        stream: Any = self.stdout
        return Console(
            file=stream,
            force_terminal=options["force_color"] or None,
            color_system=None if options["no_color"] else "auto",
            highlight=False,
            markup=False,
            emoji=False,
        )
