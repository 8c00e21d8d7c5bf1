from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.template.defaultfilters import pluralize

from casino.books import alarm, runs


class Command(BaseCommand):
    help = "Check the books, and name each difference. Safe during play."

    def handle(self, *args: Any, **options: Any) -> None:
        run = runs.run_now(lambda difference: self.stdout.write(str(difference)))
        self.stdout.write(f"Checked: {run.checked}.")
        if count := run.difference_count:
            alarm.send_now()
            raise CommandError(f"The books are off: {count:,} difference{pluralize(count)}.")
        self.stdout.write("The books balance.")
