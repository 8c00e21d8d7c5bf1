import os
import signal
import stat
import subprocess
import sys

import psycopg
import pytest

from casino.ops.errors import LaunchError
from casino.ops.local.postgres import Cluster
from tests.support.processes import alive, family, postmaster
from tests.support.stack import CHECKOUT, wait_until


def ask(url, sql):
    with psycopg.connect(url) as database:
        return database.execute(sql).fetchone()[0]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A stopped cluster that holds one row, below a closed folder with an awkward name."""
    closed = tmp_path_factory.mktemp("cluster") / "the owner's données"
    closed.mkdir(mode=0o700)
    cluster = Cluster(closed / "postgres", durable=False)
    with psycopg.connect(cluster.start()) as database:
        database.execute("CREATE TABLE kept AS SELECT 42 AS answer")
    cluster.stop()
    return cluster.folder


@pytest.fixture
def cluster(folder):
    cluster = Cluster(folder)
    yield cluster
    cluster.stop()


def test_it_is_durable_private_and_knows_unicode(cluster):
    url = cluster.start()

    assert ask(url, "SHOW fsync") == "on"
    assert ask(url, "SHOW listen_addresses") == "127.0.0.1"
    assert ask(url, "SELECT 'ÉMILE' ILIKE 'émile'")
    assert stat.S_IMODE(cluster.folder.parent.stat().st_mode) == 0o700
    assert stat.S_IMODE((cluster.folder / "password").stat().st_mode) == 0o600
    with pytest.raises(psycopg.OperationalError, match="password authentication failed"):
        psycopg.connect(url, password="wrong")


def test_stop_ends_every_process_even_with_a_client_connected(cluster):
    with psycopg.connect(cluster.start(), autocommit=True):
        processes = family(postmaster(cluster.folder))
        cluster.stop()

    assert alive(processes) == []
    assert not (cluster.data / "postmaster.pid").exists()


def test_two_clusters_run_side_by_side(cluster, tmp_path):
    other = Cluster(tmp_path / "other", durable=False)
    try:
        urls = [cluster.start(), other.start()]
        assert [ask(url, "SELECT to_regclass('kept') IS NOT NULL") for url in urls] == [True, False]
    finally:
        other.stop()


def test_a_commit_survives_kill_9(cluster):
    with psycopg.connect(cluster.start()) as database:
        database.execute("CREATE TABLE late AS SELECT 7 AS n")
    os.kill(postmaster(cluster.folder), signal.SIGKILL)

    assert ask(cluster.start(), "SELECT n FROM late") == 7


def test_the_server_ends_when_its_owner_is_killed(folder):
    script = (
        "import sys, pathlib; from casino.ops.local.postgres import Cluster;"
        "cluster = Cluster(pathlib.Path(sys.argv[1])); print(cluster.start(), flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, folder], cwd=CHECKOUT, text=True, **pipes) as owner:
        assert ask(owner.stdout.readline().strip(), "SELECT answer FROM kept") == 42
        processes = family(postmaster(folder))
        owner.kill()

    wait_until(lambda: not alive(processes))


def test_a_server_left_running_is_replaced(cluster):
    earlier = Cluster(cluster.folder)
    earlier.start()
    try:
        assert ask(cluster.start(), "SELECT answer FROM kept") == 42
        wait_until(lambda: not earlier.running)
    finally:
        earlier.stop()


def test_a_recycled_process_id_is_neither_signalled_nor_mistaken_for_the_server(cluster):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, user=cluster.data.stat().st_uid) as stranger:
        (cluster.data / "postmaster.pid").write_text(f"{stranger.pid}\n")

        assert ask(cluster.start(), "SELECT answer FROM kept") == 42
        assert stranger.poll() is None


def test_a_folder_of_another_version_is_left_alone(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/PG_VERSION").write_text("11\n")
    (tmp_path / "password").write_text("secret\n")

    with pytest.raises(LaunchError, match=r"(?s)belongs to PostgreSQL 11.*casino backup.*casino restore"):
        Cluster(tmp_path).start()

    assert [path.name for path in (tmp_path / "data").iterdir()] == ["PG_VERSION"]
    assert (tmp_path / "password").read_text() == "secret\n"


def test_a_damaged_folder_is_left_alone(tmp_path):
    (tmp_path / "data/base").mkdir(parents=True)

    with pytest.raises(LaunchError, match="PG_VERSION is missing"):
        Cluster(tmp_path).start()

    assert (tmp_path / "data/base").is_dir()


def test_without_postgresql_it_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setenv("CASINO_POSTGRES_BIN", str(tmp_path))

    with pytest.raises(LaunchError, match="apt-get install postgresql"):
        Cluster(tmp_path / "postgres").start()
