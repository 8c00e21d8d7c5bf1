"""`casino up` through one life: failures of its parts, kill -9, Ctrl-C and a second start."""

import os
import re
import signal
import stat
from unittest import mock

import httpx
import psutil
import psycopg
import pytest

from casino.ops.local.postgres import Cluster
from tests.support.processes import alive, family, postmaster
from tests.support.stack import Stack, wait_until

SETTINGS = {"CASINO_WEB_WORKERS": "1", "CASINO_METRICS_TOKEN": "scraper"}


@pytest.fixture(scope="module")
def stack():
    with Stack(demo=False, env=SETTINGS) as stack:
        yield stack


def healthy(stack):
    try:
        return httpx.get(f"{stack.url}/healthz", trust_env=False, timeout=30).status_code == 200
    except httpx.TransportError:
        return False


def service(stack, name):
    for child in alive(psutil.Process(stack.pid).children()):
        if child.cmdline()[2:5] == ["-m", "casino", name]:
            return child
    return None


def assert_the_worker_takes_a_job(stack):
    stack.run("shell", "-c", "from casino.celery import app; app.send_task('celery.accumulate', [1])")
    with psycopg.connect(stack.database_url, autocommit=True) as database:
        wait_until(lambda: database.execute("SELECT count(*) FROM pgmq.q_celery").fetchone() == (0,))


def test_secrets_are_private_and_nothing_lands_outside_the_data_folder(stack):
    modes = [stat.S_IMODE((stack.home / name).stat().st_mode) for name in (".", "secret.key", "database.url")]

    assert modes == [0o700, 0o600, 0o600]
    assert {path.name for path in stack.folder.iterdir()} == {stack.home.name, "up.log"}


def test_a_second_launcher_is_refused_and_harms_nothing(stack):
    result = stack.run("up", "--port", str(stack.port), check=False)

    assert result.returncode == 1
    assert f"already running: {stack.url}/" in result.stderr
    assert (stack.home / "database.url").is_file()
    assert (stack.home / "site.url").read_text().strip() == stack.url
    assert healthy(stack)


def test_the_web_server_reports_what_it_and_the_worker_have_counted(stack):
    assert_the_worker_takes_a_job(stack)
    refused = httpx.get(f"{stack.url}/api/v1/wallet/", headers={"X-Request-ID": "r-1"}, trust_env=False)

    def both_are_counted():
        bearer = {"Authorization": "Bearer scraper"}
        text = httpx.get(f"{stack.url}/metrics", headers=bearer, trust_env=False, timeout=30).text
        return '{code="not_authenticated"} 1.0' in text and re.search(r'"success"} [1-9]', text)

    assert refused.headers["X-Request-ID"] == "r-1"
    wait_until(both_are_counted)


def test_a_backup_restores_into_an_empty_folder_and_not_over_a_running_casino(stack, tmp_path):
    file = tmp_path / "casino.zip"
    stack.run("backup", file)
    refused = stack.run("restore", file, check=False)
    with mock.patch.dict(stack.env, CASINO_HOME=str(tmp_path / "new")):
        restored = stack.run("restore", file)

    assert (refused.returncode, "A casino is running" in refused.stderr) == (1, True)
    assert restored.stdout.startswith("Restored the casino")
    assert (tmp_path / "new/postgres/data/PG_VERSION").is_file()
    assert not (tmp_path / "new/postgres/data/postmaster.pid").exists()


def test_killed_services_come_back_and_leave_no_orphans(stack):
    names = ["web", "worker", "beat"]
    before = [service(stack, name) for name in names]
    processes = [process for parent in before for process in family(parent.pid)]
    for parent in before:
        parent.kill()

    wait_until(lambda: not alive(processes) and all(service(stack, name) for name in names))
    wait_until(lambda: healthy(stack))
    assert_the_worker_takes_a_job(stack)


def test_a_killed_database_comes_back_and_the_first_request_works(stack):
    wait_until(lambda: healthy(stack))
    os.kill(postmaster(stack.home / "postgres"), signal.SIGKILL)

    def accepts_connections():
        try:
            psycopg.connect(stack.database_url).close()
        except psycopg.OperationalError:
            return False
        return True

    wait_until(lambda: "PostgreSQL stopped" in stack.output and accepts_connections())

    assert healthy(stack)
    assert_the_worker_takes_a_job(stack)


def test_it_starts_again_straight_after_kill_9_and_redoes_nothing(stack):
    key = (stack.home / "secret.key").read_text()
    manifest = stack.home / "static/staticfiles.json"
    collected = manifest.stat().st_mtime_ns
    processes = family(stack.pid)

    stack.stop(signal.SIGKILL)
    stack.start()

    assert healthy(stack)
    assert (stack.home / "secret.key").read_text() == key
    assert manifest.stat().st_mtime_ns == collected
    wait_until(lambda: not alive(processes), seconds=180)


def test_ctrl_c_leaves_nothing_and_a_database_url_replaces_the_private_cluster(stack):
    processes = family(stack.pid)

    assert stack.stop(signal.SIGINT) == 0
    assert alive(processes) == []
    assert not (stack.home / "database.url").exists()

    theirs = Cluster((stack.home / "postgres").rename(stack.folder / "theirs"), durable=False)
    stack.env["DATABASE_URL"] = theirs.start()
    try:
        stack.start()
        assert_the_worker_takes_a_job(stack)
        processes = family(stack.pid)

        assert stack.stop(signal.SIGTERM) == 0
        assert alive(processes) == []
        assert not (stack.home / "postgres").exists()
        assert theirs.running
    finally:
        stack.stop()
        theirs.stop()
        theirs.folder.rename(stack.home / "postgres")
        del stack.env["DATABASE_URL"]
