"""The whole casino, run by a database role that owns nothing."""

import secrets
import subprocess
import sys
from urllib.parse import urlsplit

import httpx
import psycopg
import pytest

from casino.ops.database.grants import grant
from casino.ops.errors import LaunchError
from tests.support.sql import run
from tests.support.stack import CHECKOUT, Stack, wait_until
from tests.support.static_files import furnish


@pytest.fixture
def roles(django_db_setup):
    """The addresses of a new database: for its owner, who is no superuser, and for a role with no rights yet."""
    name, server = f"casino_{secrets.token_hex(4)}", urlsplit(django_db_setup).netloc.rpartition("@")[2]
    with psycopg.connect(django_db_setup, autocommit=True) as admin:
        for role in (name, f"{name}_app"):
            admin.execute(f"CREATE ROLE {role} LOGIN PASSWORD 'secret'")
        admin.execute(f"CREATE DATABASE {name} OWNER {name}")
    return [f"postgresql://{role}:secret@{server}/{name}" for role in (name, f"{name}_app")]


def test_it_plays_reports_and_backs_up_but_cannot_switch_a_guard_off(roles):
    owner, app = roles
    stack = Stack(env={"DATABASE_URL": app, "CASINO_WEB_WORKERS": "1"})
    furnish(stack.home)

    def as_owner(*command):
        env = stack.env | {"DATABASE_URL": owner, "CASINO_MODE": "local", "CASINO_SECRET_KEY": "any"}
        return subprocess.run(
            [sys.executable, CHECKOUT / "manage.py", *command], env=env, capture_output=True, text=True
        )

    assert "Run `casino prepare`" in as_owner("token", "player1").stderr
    assert "can act as the tables' owner" in as_owner("prepare", "--grant", urlsplit(owner).username).stderr
    assert as_owner("prepare", "--grant", urlsplit(app).username).stderr == ""

    with stack, httpx.Client(base_url=f"{stack.url}/api/v1/", timeout=60) as api:
        api.headers.update({"Authorization": f"Token {stack.token('player1')}", "Idempotency-Key": "one"})
        assert api.post("tables/signature/play/", json={"bets": {"banker": "10"}}).status_code == 200
        api.headers["Authorization"] = f"Token {stack.token('finance')}"
        asked = api.post(
            "reports/", json={"kind": "tables", "from": "2026-01-01", "to": "2026-01-01", "format": "csv"}
        )
        wait_until(lambda: api.get(f"reports/{asked.json()['id']}/").json()["status"] == "done")
        stack.run("backup", stack.folder / "casino.zip")
        assert "permission denied" not in stack.output

    with psycopg.connect(app, autocommit=True) as database:
        for statement in (
            "ALTER TABLE accounts_auditevent DISABLE TRIGGER USER",
            "SET session_replication_role = replica",
            "DROP TABLE accounts_entry CASCADE",
            "DELETE FROM django_migrations",
        ):
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                database.execute(statement)


def test_a_role_that_owns_the_database_is_refused(db):
    """It owns the schema too, and so could drop a trigger's function."""
    run("CREATE ROLE landlord")
    grant("landlord")
    run(f"ALTER DATABASE {run('SELECT current_database()')[0][0]} OWNER TO landlord")
    with pytest.raises(LaunchError, match="landlord"):
        grant("landlord")


def test_the_rights_cover_tables_that_the_owner_makes_later(db):
    run("CREATE ROLE clerk; CREATE ROLE keeper; ALTER TABLE accounts_entry OWNER TO keeper")
    grant("clerk")
    run("GRANT CREATE ON SCHEMA public TO keeper; SET LOCAL ROLE keeper; CREATE TABLE later (); RESET ROLE")
    assert run("SELECT has_table_privilege('clerk', 'later', 'INSERT')") == [(True,)]
