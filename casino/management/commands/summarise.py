from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from accounts.core.refusals import Refusal
from baccarat import summaries
from casino.revenue import keeping


class Command(BaseCommand):
    help = "Bring the summaries of play and of revenue up to date. Safe during play."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--rebuild", action="store_true", help="work them all out again from the bets")

    def handle(self, *args: Any, rebuild: bool, **options: Any) -> None:
        try:
            if rebuild:
                summaries.discard()
                keeping.discard()
            is_done = summaries.catch_up() and keeping.catch_up()
        except Refusal:
            is_done = False
        if not is_done:
            raise CommandError(
                "Another transaction is in the way, so the summaries are not finished. Try again."
            )
        self.stdout.write("The summaries are up to date.")
