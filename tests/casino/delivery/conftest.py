from datetime import UTC, datetime
from unittest import mock

import pytest

from tests.support.cast import play


@pytest.fixture(autouse=True)
def _a_casino_that_mails(cast, clock, settings, tmp_path, monkeypatch):
    """It is a Friday, the last day of a month."""
    settings.CASINO_HOME, settings.MEDIA_ROOT = tmp_path, tmp_path / "files"
    clock.set(datetime(2026, 7, 31, 12, tzinfo=UTC))
    for user in (cast.finance, cast.auditor, cast.manager):
        user.email = f"{user}@example.com"
        user.save()
    play(cast.player, cast.signature, banker="10.00")
    monkeypatch.setattr(
        "accounts.mail.sending.RUN_SECONDS", 60
    )  # So that a slow machine empties the queue too.
    with mock.patch("casino.reports.tasks.send_soon"):
        yield
