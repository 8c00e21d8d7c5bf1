import pytest

from accounts.core.actions import action
from tests.support.sql import run


@pytest.fixture
def patient():
    """On a loaded machine a queue of twenty can outlast the lock timeout, which is not what these test."""

    def wrap(call):
        @action
        def run_patiently():
            run("SET LOCAL lock_timeout = '60s'")
            return call()

        return run_patiently

    return wrap
