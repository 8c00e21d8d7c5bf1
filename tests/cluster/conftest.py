import pytest

from casino.ops.database import primary
from casino.ops.local.postgres import Cluster
from tests.support.standby import Standby


@pytest.fixture
def pair(tmp_path):
    """A primary and its synchronous standby, each with its `url`. Their own time zone is not the casino's."""
    options = {"durable": False, "settings": {"timezone": "Asia/Tokyo"}}
    first = Cluster(tmp_path / "first", **options)
    first.url = first.start()
    second = Standby(tmp_path / "second", first.url, **options)
    try:
        second.start()
        yield first, second
    finally:
        primary.stop_watching()
        second.stop()
        first.stop()
