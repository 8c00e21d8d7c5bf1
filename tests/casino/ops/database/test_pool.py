import psycopg
import pytest
from django.db import connection

from casino.ops.database.base import DatabaseWrapper


@pytest.fixture
def pooled(db):
    options = {"pool": {"min_size": 4, "max_size": 4}, "application_name": "pool under test"}
    wrapper = DatabaseWrapper(connection.settings_dict | {"OPTIONS": options}, alias="pool under test")
    wrapper.pool.open(wait=True)
    yield wrapper
    wrapper.close_pool()


def test_connections_that_the_server_has_ended_are_never_handed_out(pooled):
    with psycopg.connect(**connection.get_connection_params()) as server:
        ended = server.execute(
            "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity"
            " WHERE application_name = 'pool under test'"
        ).fetchall()
    assert ended == [(True,)] * 4

    with pooled.get_new_connection({}) as fresh:
        assert fresh.execute("SELECT 1").fetchone() == (1,)
    pooled.pool.putconn(fresh)
