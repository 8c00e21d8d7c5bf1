import os
import secrets
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand

from casino.ops import home
from casino.ops.local import demo
from casino.ops.local.files import write_secret

PASSWORD_FILE = "demo.password"


class Command(BaseCommand):
    help = "Make the demo logins and tables, once, and print the logins."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        demo.require_allowed()
        chosen = os.environ.get("CASINO_DEMO_PASSWORD")
        password = chosen or home.stored(PASSWORD_FILE) or secrets.token_urlsafe(9)
        if not chosen:
            write_secret(settings.CASINO_HOME / PASSWORD_FILE, password)
        if demo.exists():
            demo.add_missing_staff(password)
            demo.set_password(password)
        else:
            demo.create(password)
        self.stdout.write(
            f"Players:  {demo.PLAYERS[0]} to {demo.PLAYERS[-1]}\n"
            f"Staff:    {', '.join(demo.staff_names())} (at /admin/)\n"
            f"Password: {'the one in CASINO_DEMO_PASSWORD' if chosen else password}"
        )
