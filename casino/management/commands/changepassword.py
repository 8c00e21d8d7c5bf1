import getpass
from typing import Any

from django.contrib.auth.management.commands import changepassword
from django.core.management.base import CommandError
from django.db import transaction

from accounts import audit
from accounts.identity import users
from accounts.models import User


class Command(changepassword.Command):
    """Django's command, with an audit event. It ignores the name's letter case, as the sign-in page does."""

    def handle(self, *args: Any, **options: Any) -> str:
        name = options["username"] or getpass.getuser()
        try:
            user = User.objects.get_by_natural_key(name)
        except User.DoesNotExist:
            raise CommandError(f"There is no user called {name}.") from None
        if refusal := users.why_no_login(user):
            raise CommandError(refusal.detail)
        with transaction.atomic():
            outcome = super().handle(*args, **options | {"username": user.username})
            audit.record(None, "password_set", user, "From the command line")
        return str(outcome)
