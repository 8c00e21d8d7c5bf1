import gc
import shutil
import time
from functools import partial

import pytest
from django.conf import settings as configured
from django.utils import timezone, translation

from accounts.calendar import days
from tests.support import fuzzing, installations, smtp
from tests.support.api import Api
from tests.support.cast import Cast
from tests.support.database import Clock, migrated_database

fuzzing.configure()

SLOWEST_FIRST = ["faults", "packaging", "casino/ops", "browser", "fuzz", "release", "roles", "races"]
"""Folders of tests. The short tests come last, so that no core waits for a long one at the end of the run."""
CLEAR_OF_THE_CUT_OFF_SECONDS = 30


def pytest_collection_modifyitems(items):
    folders = [f"tests/{folder}/" for folder in SLOWEST_FIRST] + [""]
    items.sort(key=lambda item: [item.nodeid.startswith(folder) for folder in folders].index(True))


def pytest_collection_finish():
    # What is imported by now lives to the end, so the garbage collector need not search it again and again.
    gc.freeze()


@pytest.fixture(scope="session")
def django_db_setup(django_db_blocker):
    with django_db_blocker.unblock(), migrated_database() as url:
        with django_db_blocker.block():
            yield url
        django_db_blocker.unblock()


@pytest.fixture(autouse=True)
def _within_one_gaming_day():
    """A test that leaves the clock alone expects today to stay today, so none begins just before the real cut-off."""
    now = timezone.now()
    left = (days.end_of(days.day_of(now)) - now).total_seconds()
    if left < CLEAR_OF_THE_CUT_OFF_SECONDS:
        time.sleep(left)


@pytest.fixture(autouse=True)
def _in_english():
    """`force_login` activates the account's language outside any request, so nothing else would undo it."""
    translation.deactivate()


@pytest.fixture(autouse=True)
def _no_earlier_seals():
    """Their copies would outlive the rows that a test rolls back, and the next test would find its seals deleted."""
    shutil.rmtree(configured.MEDIA_ROOT / "seals", ignore_errors=True)


@pytest.fixture
def inbox(settings):
    yield from smtp.serving(settings)


@pytest.fixture
def cast(db):
    return Cast()


@pytest.fixture
def clock(db):
    return Clock()


@pytest.fixture
def api(db):
    """Call it with a user to get their API client."""
    return Api


@pytest.fixture
def empty_installation(transactional_db, django_db_setup, settings, tmp_path):
    """While `empty_installation()` is entered, the casino has a database with no tables and no report files."""
    return partial(installations.empty, django_db_setup, settings, tmp_path)
