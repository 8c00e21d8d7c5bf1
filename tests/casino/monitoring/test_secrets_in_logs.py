"""Real errors, and what they leave in the casino's log and PostgreSQL's."""

import logging
import secrets

import pytest
from django.db import DatabaseError, connection, transaction
from uvicorn.logging import AccessFormatter

from baccarat.play import private
from casino.celery import app
from casino.monitoring import logs
from tests.support.cast import shuffling
from tests.support.database import SERVER_LOGS


def execute(sql, *params):
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(sql, params)


def test_a_refused_seed_is_in_no_log(cast, api, caplog, django_db_setup):
    player, table, seed = api(cast.player), cast.signature, secrets.token_bytes(32)
    player.client.raise_request_exception = False
    execute("ALTER TABLE baccarat_shoeseed ADD CONSTRAINT takes_no_seed CHECK (false)")
    with shuffling(lambda coup: True, table) as source:
        source.token_bytes = lambda size: seed
        response = player.post("tables/signature/play/", {"bets": {"banker": "10"}})
        with pytest.raises(DatabaseError, match=seed.hex()[:20]):
            private.take_seat(cast.player, table)

    assert response.status_code == 500
    for log in (caplog.text, SERVER_LOGS[django_db_setup].read_text()):
        assert "takes_no_seed" in log
        assert seed.hex()[:20] not in log


def test_a_failing_job_logs_no_value(db, caplog, capsys, django_db_setup):
    secret = secrets.token_urlsafe(8)

    @app.task
    def fail(sql):
        execute(sql, secret)

    for sql in ["SELECT %s, no_such_column", "SELECT %s::int"]:
        result = fail.apply([sql])
        logs.print_uncaught(type(result.result), result.result, None)
        assert secret in result.traceback
    for log in (caplog.text, capsys.readouterr().err):
        assert "no_such_column" in log
        assert "invalid input syntax" in log
        assert secret not in log
    assert f"'{secret}', no_such_column" not in SERVER_LOGS[django_db_setup].read_text()


@pytest.mark.parametrize(
    "text", ["postgresql://casino:hunter2@db/casino", "redis://:hunter2@queue", "host=db password=hunter2"]
)
def test_a_servers_password_is_hidden(caplog, text):
    logging.getLogger("kombu").error("Cannot connect to %s", text)
    assert caplog.messages == ["Cannot connect to " + text.replace("hunter2", logs.HIDDEN)]


@pytest.mark.parametrize(
    "path",
    ["/accounts/password/reset/key/1-SECRET/", "/accounts/confirm-email/MQ%3ASECRET/", "/?token=SECRET"],
)
def test_the_access_log_holds_no_mailed_link(path):
    parts = ("127.0.0.1:1", "GET", path, "1.1", 200)
    record = logging.getLogger().makeRecord(
        "uvicorn.access", 20, "", 0, '%s - "%s %s HTTP/%s" %d', parts, None
    )
    line = AccessFormatter("%(request_line)s").format(record)
    assert line.startswith("GET /")
    assert "SECRET" not in line
