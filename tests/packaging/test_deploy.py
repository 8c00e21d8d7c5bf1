"""The parts of deploy/ that can run without a Docker engine. tests/browser/test_example_proxy.py runs nginx's."""

import os
import stat
import subprocess

import psycopg
import pytest
import yaml
from psycopg.conninfo import make_conninfo

from casino.ops import programs
from tests.support.stack import CHECKOUT

# Stands in for Docker: each container is a folder, and a backup holds the text of $BOOKS.
DOCKER = """#!/usr/bin/env bash
set -e
case $1 in
    compose) [ -n "$BOOKS" ]; echo "$*" >"$CONTAINERS.arguments"
        mkdir -p "$CONTAINERS/$6/tmp"; echo "$BOOKS" >"$CONTAINERS/$6${*: -1}" ;;
    cp) cp "$CONTAINERS/${2/:/}" "$3" ;;
    rm) rm -r "${CONTAINERS:?}/$3" ;;
esac
"""


@pytest.fixture
def back_up(tmp_path):
    for folder in ("bin", "containers", "host"):
        (tmp_path / folder).mkdir()
    (tmp_path / "bin/docker").write_text(DOCKER)
    (tmp_path / "bin/docker").chmod(0o755)

    def run(books, *arguments, **more):
        env = {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}", "CONTAINERS": f"{tmp_path}/containers"}
        command = [CHECKOUT / "deploy/backup", *arguments]
        return subprocess.run(command, env=env | {"BOOKS": books} | more, cwd=tmp_path / "host").returncode

    return run


def test_the_backup_script_gives_todays_books_or_fails(back_up, tmp_path):
    assert back_up("Monday") == 0
    assert back_up("Tuesday", "second.zip") == 0
    assert back_up("Wednesday", "second.zip") == 1
    assert back_up("", "failed.zip") != 0

    files = sorted((tmp_path / "host").iterdir())
    assert [file.read_text() for file in files] == ["Monday\n", "Tuesday\n"]
    assert {stat.S_IMODE(file.stat().st_mode) for file in files} == {0o600}
    assert not list((tmp_path / "containers").iterdir())


def test_the_backup_script_hands_on_a_passphrase_by_name_only(back_up, tmp_path):
    assert back_up("Monday", "plain.zip") == 0
    assert "-T worker backup" in (tmp_path / "containers.arguments").read_text()
    assert back_up("Monday", "safe.zip", CASINO_BACKUP_PASSPHRASE="nine lanterns") == 0
    assert (
        "-T --env CASINO_BACKUP_PASSPHRASE worker backup" in (tmp_path / "containers.arguments").read_text()
    )


def test_only_the_worker_is_given_the_seals_key():
    services = yaml.safe_load((CHECKOUT / "deploy/compose.yaml").read_text())["services"]
    # A service gets all of its env_file, except what its own environment overrides.
    given = {
        name: service["environment"].get("CASINO_SEAL_KEY", "from the file")
        for name, service in services.items()
        if "env_file" in service
    }
    assert [name for name, key in given.items() if key] == ["worker"]
    assert services["worker"]["environment"].keys() == services["web"]["environment"].keys()


def test_the_servers_role_is_made_once_and_follows_its_password(django_db_setup):
    installed = programs.installed()
    psql = [
        installed[max(installed)] / "psql",
        "-Xq",
        django_db_setup,
        "-f",
        CHECKOUT / "deploy/app-role.sql",
    ]
    try:
        for password in ("first", "it's the second"):
            subprocess.run(psql, env=os.environ | {"APP_PASSWORD": password}, check=True)
            with psycopg.connect(make_conninfo(django_db_setup, user="casino_app", password=password)) as app:
                assert app.execute("SHOW is_superuser").fetchone() == ("off",)
    finally:
        with psycopg.connect(django_db_setup) as owner:
            owner.execute("DROP ROLE IF EXISTS casino_app")
