from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from accounts.core.refusals import Refusal
from accounts.identity import two_factor
from accounts.models import User


class Command(BaseCommand):
    help = "Remove a user's lost authenticator app and recovery codes."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, *, username: str, **options: Any) -> None:
        try:
            two_factor.reset(None, User.objects.get_by_natural_key(username), "From the command line")
        except User.DoesNotExist:
            raise CommandError(f"There is no user called {username}.") from None
        except Refusal as refusal:
            raise CommandError(refusal.detail) from None
        self.stdout.write(f"{username} can set up a new authenticator app.")
