from datetime import UTC, datetime
from unittest import mock

import pytest

from tests.casino.reports.support import Desk


@pytest.fixture(autouse=True)
def _own_books(transactional_db, settings, tmp_path, clock):
    """A job reads through its own snapshot and connection, so these tests commit."""
    settings.CASINO_HOME = tmp_path
    settings.MEDIA_ROOT = tmp_path / "files"
    clock.set(datetime(2026, 7, 10, 12, tzinfo=UTC))


@pytest.fixture
def sent():
    """The ids of the reports sent to the broker as their requests committed."""
    ids = []
    with mock.patch("casino.reports.tasks.send_soon", ids.append):
        yield ids


@pytest.fixture
def desk(api, cast, sent):
    return Desk(api(cast.finance))
