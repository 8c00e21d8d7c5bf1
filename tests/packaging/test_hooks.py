"""The private parts of other packages that the casino leans on.

A package that renames one raises no error: our override is just never called. So each test looks for the
override's effect. Kombu's are tested in tests/casino/ops/database/test_queue.py,
and allauth's in tests/accounts/identity/login/.
"""

import inspect

import psycopg
import pytest
from django.db import connection
from drf_spectacular.generators import SchemaGenerator

from accounts.core.api.problems import CONTENT_TYPE
from accounts.core.api.schema import SchemaWithProblems
from casino.http.assets import HashedStorage
from casino.monitoring.heartbeat import BeatingScheduler
from casino.ops.database import begin, queue

OVERRIDES = [
    (begin.LimitedConnection, "_start_query"),
    (SchemaWithProblems, "_get_response_bodies"),
    (queue.Transport, "_create_pgmq_client"),
    (queue.Transport, "close_connection"),
    (queue.Channel, "_new_queue"),
    (HashedStorage, "create_compressor"),
    (HashedStorage, "url_converter"),
    (BeatingScheduler, "tick"),
]


@pytest.mark.parametrize(("ours", "name"), OVERRIDES, ids=[name for _, name in OVERRIDES])
def test_an_override_still_has_something_to_override_and_takes_its_arguments(ours, name):
    theirs = inspect.signature(getattr(ours.__base__, name)).parameters.values()
    named = [each.name for each in theirs if each.kind is each.POSITIONAL_OR_KEYWORD]
    inspect.signature(vars(ours)[name]).bind(*named)


def test_drf_spectacular_adds_our_refusals_to_every_operation(db):
    schema = SchemaGenerator().get_schema(public=True)
    operations = [operation for path in schema["paths"].values() for operation in path.values()]
    assert len(operations) > 20
    for operation in operations:
        responses = operation["responses"]
        assert any(status.startswith("2") for status in responses)
        for status in ("4XX", "503"):
            assert responses[status]["content"][CONTENT_TYPE]["schema"]["$ref"].endswith("/Problem")
    assert "code" in schema["components"]["schemas"]["Problem"]["properties"]


@pytest.mark.django_db(transaction=True)
def test_a_pooled_connection_that_the_server_ended_goes_back_to_its_pool_and_is_replaced(django_db_setup):
    """casino.ops.database.base returns it through psycopg's private `_pool`."""
    connection.close()
    connection.close_pool()
    connection.ensure_connection()
    pool = connection.pool
    with psycopg.connect(django_db_setup, autocommit=True) as other:
        ended = connection.connection.info.backend_pid
        connection.close()
        other.execute("SELECT pg_terminate_backend(%s, 60000)", [ended])
    for _ in range(pool.get_stats()["pool_size"]):
        with connection.cursor() as cursor:
            assert cursor.execute("SELECT pg_backend_pid()").fetchone() != (ended,)
        connection.close()
    assert pool.get_stats()["returns_bad"] == 1
