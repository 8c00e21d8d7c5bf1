from datetime import timedelta
from unittest import mock

import pytest
from django.db.models import F

from baccarat.models import Round
from tests.roles import scene


@pytest.fixture
def names(cast, settings, tmp_path):
    """The records that `who_may` names."""
    settings.MEDIA_ROOT = tmp_path
    with mock.patch("casino.reports.tasks.send_soon"):
        names = scene.build(cast)
        # However slow the machine, the open round stays open.
        Round.objects.exclude(due_at=None).update(due_at=F("due_at") + timedelta(days=1))
        yield names
