from datetime import UTC, datetime
from unittest import mock

import pytest


@pytest.fixture(autouse=True)
def _a_casino_that_mails(cast, clock, settings, tmp_path):
    """It is a Friday, the last day of a month."""
    settings.CASINO_HOME, settings.MEDIA_ROOT = tmp_path, tmp_path / "files"
    clock.set(datetime(2026, 7, 31, 12, tzinfo=UTC))
    for user in (cast.finance, cast.auditor, cast.manager):
        user.email = f"{user}@example.com"
        user.save()
    with mock.patch("casino.reports.tasks.send_soon"):
        yield
