from io import StringIO
from unittest import mock

import psycopg
from django.db import connection, transaction

from casino.management.commands import prepare


def test_a_migration_lets_play_go_on_until_a_long_read_has_ended(
    transactional_db, django_db_setup, monkeypatch
):
    @transaction.atomic
    def migrate(*args, **options):
        connection.cursor().execute("LOCK accounts_wallet")

    monkeypatch.setattr(prepare, "LOCK_SECONDS", 0.01)
    monkeypatch.setattr(prepare, "call_command", attempts := mock.Mock(side_effect=migrate))
    with psycopg.connect(django_db_setup) as backup:
        backup.execute("SELECT FROM accounts_wallet")
        monkeypatch.setattr(prepare, "time", mock.Mock(sleep=lambda seconds: backup.commit()))
        with prepare._alone():
            prepare.Command(stderr=(said := StringIO()))._migrate(0)

    assert attempts.call_count >= 2
    assert "A migration is waiting" in said.getvalue()
