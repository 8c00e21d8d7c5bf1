"""What the first release left behind gives nobody a way in."""

import io
import json
from datetime import timedelta
from pathlib import Path

from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.db import transaction
from django.test import Client
from django.utils import timezone

from accounts.models import User
from casino.ops.backups import archive, sql
from tests.accounts.identity.login.support import is_signed_in
from tests.support.sql import run

RELEASE = Path(__file__).parents[3] / "release" / "v1"


def test_someone_deactivated_before_the_upgrade_does_not_get_their_session_back(empty_installation, settings):
    settings.CASINO_IDLE_MINUTES = 10**9  # The session was last used when the release was recorded.
    login = json.loads((RELEASE / "stored.json").read_text())["login"]  # It is player2's.
    with empty_installation():
        with archive.reading(RELEASE / "backup.zip") as (contents, _), transaction.atomic():
            sql.load(io.BufferedReader(contents.open(archive.DATABASE)))
        Session.objects.create(**login, expire_date=timezone.now() + timedelta(minutes=5))
        run("UPDATE accounts_user SET is_active = false WHERE username = 'player2'")

        call_command("migrate", verbosity=0)
        User.objects.update(is_active=True)

        browser = Client()
        browser.cookies["sessionid"] = login["session_key"]
        assert not is_signed_in(browser)
        assert User.objects.get(session_generation__gt=0).username == "player2"
