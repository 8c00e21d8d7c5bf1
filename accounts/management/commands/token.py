from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from accounts.core.refusals import Refusal
from accounts.identity import tokens
from accounts.models import User


class Command(BaseCommand):
    help = "Print a new API token for a user."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, *, username: str, **options: Any) -> None:
        try:
            user = User.objects.get_by_natural_key(username)
        except User.DoesNotExist:
            raise CommandError(f"There is no user called {username}.") from None
        try:
            self.stdout.write(tokens.make_from_command_line(user))
        except Refusal as refusal:
            raise CommandError(refusal.detail) from None
