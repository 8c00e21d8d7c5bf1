from typing import Any

from django.core.management.base import BaseCommand, CommandError

from accounts.core.refusals import Refusal
from casino.revenue import keeping


class Command(BaseCommand):
    help = "Discard revenue's summaries, for the worker to make again from the bets. Safe during play."

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            keeping.discard()
        except Refusal as refusal:
            raise CommandError(refusal.detail) from None
        self.stdout.write(
            "The summaries were discarded. Revenue is right, but slow, until the worker has remade them."
        )
