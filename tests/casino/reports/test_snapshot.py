from unittest import mock

import pytest
from django.db import connection, transaction

from accounts.core.sql.snapshots import snapshot
from casino.reports.writers import WRITERS, csv

NAMES = ["transaction_isolation", "transaction_read_only", "cursor_tuple_fraction", "work_mem", "jit"]


def server_settings():
    with connection.cursor() as cursor:
        return [cursor.execute(f"SHOW {name}").fetchone()[0] for name in NAMES]


def test_a_report_has_its_own_tuning_and_leaves_none_behind(desk):
    usual, seen = server_settings(), []

    def write(*arguments):
        seen.extend(server_settings())
        csv.write(*arguments)

    with mock.patch.dict(WRITERS, csv=write):
        desk.file()

    assert seen == ["repeatable read", "on", "1", "32MB", "off"]
    assert server_settings() == usual
    with snapshot(read_only=False):
        assert server_settings() == ["repeatable read", "off", "1", *usual[3:]]


def test_a_durable_snapshot_refuses_to_join_another_transaction():
    with transaction.atomic(), pytest.raises(RuntimeError, match="durable"), snapshot(durable=True):
        pass
