"""The default broker, pgmq: a real worker against a PostgreSQL that takes only TLS or its socket."""

import os
import socket
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote, urlsplit

import psycopg
import pytest
import trustme
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from kombu import Connection
from psycopg.conninfo import make_conninfo

from casino.ops.database import url
from casino.ops.local.child import Child
from casino.ops.local.ports import LOOPBACK, free_port
from casino.ops.local.postgres import Cluster
from tests.support.stack import CHECKOUT, Stack, wait_until
from tests.support.static_files import furnish

PASSWORD = "two words, 'quoted' @+/"
SWEEP = settings.CELERY_BEAT_SCHEDULE["sweep-expired"]["task"]
# The job is sent by the process that then becomes the worker, which saves starting another.
WORK = f"""
from django.core.management import call_command
from casino import celery
from casino.monitoring import heartbeat
heartbeat.SECONDS = 0
celery.app.send_task({SWEEP!r})
call_command("worker", verbosity=2)
"""


class Server:
    def __init__(self, folder, port):
        self.folder, self.port = folder, port
        self.login = f"casino:{quote(PASSWORD, safe='')}"
        self.tls = f"sslmode=verify-full&sslrootcert={quote(str(folder / 'ca.pem'))}"
        self.url = f"postgresql://{self.login}@{LOOPBACK}:{port}/casino?{self.tls}"
        self.casino = Stack(env={"CASINO_MODE": "local", "CASINO_SECRET_KEY": "x", "DATABASE_URL": self.url})

    def sql(self, statement):
        with psycopg.connect(self.url) as database:
            return database.execute(statement).fetchall()

    @contextmanager
    def worker(self, **env):
        """Yields once it has run a job from the queue."""
        log = self.folder / "worker.log"
        with log.open("w") as file:
            child = Child(
                [sys.executable, CHECKOUT / "manage.py", "shell", "--no-imports", "-c", WORK],
                env=self.casino.env | env,
                stdout=file,
                stderr=file,
            )
        try:
            wait_until(lambda: " succeeded in " in log.read_text() or not child.running)
            assert child.running, log.read_text()
            yield
        finally:
            child.stop()
        assert "quoted" not in log.read_text(), "The password is in the log."


@pytest.fixture(scope="module")
def server():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o777)  # Under root, the server is another user, and its socket goes here.
        cluster = Cluster(folder / "postgres", durable=False, settings={"unix_socket_directories": name})
        first_url = cluster.start()
        server = Server(folder, urlsplit(first_url).port)
        try:
            authority = trustme.CA()
            authority.cert_pem.write_to_path(folder / "ca.pem")
            for file in (cluster.data / "server.crt", cluster.data / "server.key"):
                file.touch(0o600)
                os.chown(file, cluster.data.stat().st_uid, -1)
            certificate = authority.issue_cert(LOOPBACK)
            certificate.cert_chain_pems[0].write_to_path(cluster.data / "server.crt")
            certificate.private_key_pem.write_to_path(cluster.data / "server.key")
            (cluster.data / "pg_hba.conf").write_text(
                f"local all all scram-sha-256\nhostssl all all {LOOPBACK}/32 scram-sha-256\n"
            )
            with psycopg.connect(first_url, autocommit=True) as database:
                database.execute(f"ALTER ROLE casino PASSWORD $${PASSWORD}$$")
                database.execute("ALTER SYSTEM SET ssl = on")
                database.execute("SELECT pg_reload_conf()")
                wait_until(lambda: database.execute("SHOW ssl").fetchone() == ("on",))
            furnish(server.casino.home)
            assert server.casino.run("prepare").stderr == ""
            yield server
        finally:
            server.casino.close()
            cluster.stop()


def queue_at(address):
    options = {"conn_string": make_conninfo(**url.parameters(address)), "pool_timeout": 3}
    return Connection("pgmq://database", transport_options=options)


@pytest.mark.parametrize("setting", ["DATABASE_URL", "CELERY_BROKER_URL"])
def test_a_job_runs_with_two_hosts_tls_and_a_space_in_the_password(server, setting):
    scheme = "postgresql" if setting == "DATABASE_URL" else "pgmq"
    hosts = f"{LOOPBACK}:{free_port()},{LOOPBACK}:{server.port}"
    with server.worker(
        **{setting: f"{scheme}://{server.login}@{hosts}/casino?{server.tls}&application_name=w"}
    ):
        connections = (
            "SELECT ssl FROM pg_stat_activity JOIN pg_stat_ssl USING (pid) WHERE application_name = 'w'"
        )
        assert set(server.sql(connections)) == {(True,)}


def test_a_worker_on_a_socket_with_pgpassword_beats_only_while_its_queue_answers(server):
    file = server.folder / "heartbeat"
    address = f"postgresql://casino@{quote(str(server.folder), safe='')}:{server.port}/casino"
    with server.worker(DATABASE_URL=address, PGPASSWORD=PASSWORD, CASINO_HEARTBEAT_FILE=str(file)):
        wait_until(file.exists)
        with psycopg.connect(server.url) as blocker:
            blocker.execute("LOCK TABLE pgmq.q_celery")
            wait_until(
                lambda: server.sql(
                    "SELECT 1 FROM pg_stat_activity WHERE query LIKE '%pgmq.read(%' AND wait_event_type = 'Lock'"
                )
            )
            file.unlink()
            time.sleep(2)  # Two beats are due. A slow machine cannot make this fail.
            assert not file.exists()
        wait_until(file.exists)


def test_a_role_that_owns_nothing_can_use_a_queue_that_exists(server):
    with queue_at(server.url) as owner, psycopg.connect(server.url) as database:
        owner.default_channel.queue_declare("made")
        database.execute(
            "CREATE ROLE plain LOGIN PASSWORD 'plain'; GRANT USAGE ON SCHEMA pgmq TO plain; "
            "GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA pgmq TO plain; "
            "GRANT SELECT, USAGE ON ALL SEQUENCES IN SCHEMA pgmq TO plain"
        )
    with (
        queue_at(server.url.replace(server.login, "plain:plain")) as broker,
        broker.SimpleQueue("made") as queue,
    ):
        queue.put("job")
        assert queue.get(timeout=60).payload == "job"


def test_the_queue_refuses_a_server_that_its_url_does_not_trust(server, tmp_path, caplog):
    trustme.CA().cert_pem.write_to_path(tmp_path / "other.pem")
    with queue_at(f"{server.url}&sslrootcert={quote(str(tmp_path / 'other.pem'))}") as broker:
        pool = broker.transport._get_pgmq_client().pool
        wait_until(lambda: "certificate verify failed" in caplog.text)
        assert pool.get_stats()["pool_available"] == 0
        pool.close()


def test_both_ends_of_the_queues_connections_keep_watch(server):
    with queue_at(f"{server.url}&keepalives_count=7") as broker:
        pool = broker.default_channel.pgmq.pool
        with pool.connection() as line, socket.socket(fileno=os.dup(line.fileno())) as ours:
            assert ours.getsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPINTVL) == 5
            assert ours.getsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPCNT) == 7
            assert line.execute("SHOW tcp_keepalives_idle").fetchone() == ("10",)
            assert line.execute("SHOW tcp_keepalives_count").fetchone() == ("7",)
    assert pool.closed


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("postgres://u:a+b@[::1]:5433,db/c", {"host": "::1,db", "port": "5433,", "password": "a+b"}),
        ("postgresql:///c?host=/Run/pg", {"host": "/Run/pg", "dbname": "c"}),
        ("postgresql:////Run/pg/c", {"host": "/Run/pg", "dbname": "c"}),
        (
            "postgresql://db/c?connect_timeout=9&sslmode=require",
            {"connect_timeout": "9", "sslmode": "require"},
        ),
    ],
)
def test_a_url_means_what_it_means_to_libpq(address, expected):
    assert expected.items() <= url.parameters(address).items()


@pytest.mark.parametrize("tail", ["db", "db:port/c", "db/c?sslmod=require", "db/c%zz", "db/%ff"])
def test_a_bad_url_is_refused_without_its_password(tail):
    with pytest.raises(ImproperlyConfigured, match=r"^DATABASE_URL (must look|is malformed)") as refusal:
        url.parameters(f"postgresql://casino:hunter2@{tail}")
    assert "hunter2" not in str(refusal.value)
