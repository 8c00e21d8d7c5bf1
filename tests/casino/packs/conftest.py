from unittest import mock

import pytest


@pytest.fixture(autouse=True)
def _own_folder(settings, tmp_path):
    settings.CASINO_HOME, settings.MEDIA_ROOT = tmp_path, tmp_path / "files"
    with mock.patch("casino.reports.tasks.send_soon"):
        yield
