import itertools
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandParser
from django.db import OperationalError, connection
from kombu.exceptions import OperationalError as BrokerError
from pgmq.install import get_embedded_install_sql
from psycopg.errors import DeadlockDetected, LockNotAvailable

from accounts.core.sql import databases
from casino.celery import app
from casino.http import assets
from casino.ops.database import grants
from casino.ops.database.connection import Connection
from casino.ops.database.diagnosis import require_database
from casino.ops.errors import LaunchError
from casino.reports.analysis import schema

# The two-number form of advisory locks, whose keys never meet those of the one-number form.
LOCK = "hashtext('casino prepare'), 0"
LOCK_SECONDS, RETRY_SECONDS = 1, 3


class Command(BaseCommand):
    help = "Migrate the database, set up the job queue and collect static files. Safe to repeat."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--grant", metavar="ROLE", help="let this database role run the casino, owning nothing"
        )
        parser.add_argument(
            "--analyst", metavar="ROLE", help="let this database role read the analysis views"
        )

    def handle(
        self, *args: Any, grant: str | None, analyst: str | None, verbosity: int, **options: Any
    ) -> None:
        require_database()
        with databases.one_session(), _alone():
            self._migrate(max(verbosity - 1, 0))
            if problem := _prepare_broker():
                # Play needs no broker, so one that is down must not keep the casino from starting.
                self.stderr.write(f"Reports will wait, since CELERY_BROKER_URL does not answer: {problem}")
            if grant:
                grants.grant(grant)
            if analyst:
                try:
                    schema.grant(analyst)
                except schema.CannotGrant as error:
                    raise LaunchError(str(error)) from error
            assets.collect_if_changed()

    def _migrate(self, verbosity: int) -> None:
        """Bets queue behind a migration that waits for a table. So it waits briefly, rolls back and tries again."""
        for tries in itertools.count():
            try:
                call_command("migrate", interactive=False, verbosity=verbosity)
                return
            except OperationalError as error:
                if not isinstance(error.__cause__, LockNotAvailable | DeadlockDetected):
                    raise
            if not tries:
                self.stderr.write(
                    "A migration is waiting for a table that a backup, a report or another job is using."
                )
            time.sleep(RETRY_SECONDS)


@contextmanager
def _alone() -> Iterator[None]:
    """Servers that start together take turns."""
    with connection.cursor() as cursor:
        # Polled, because CREATE INDEX CONCURRENTLY would deadlock with a statement that waits for the lock.
        while cursor.execute(f"SELECT pg_try_advisory_lock({LOCK})").fetchone() == (False,):
            time.sleep(0.2)
        cursor.execute(f"SET lock_timeout = '{LOCK_SECONDS}s'")
    try:
        yield
    finally:
        if connection.is_usable():
            with connection.cursor() as cursor:
                cursor.execute(f"RESET lock_timeout; SELECT pg_advisory_unlock({LOCK})")


def _prepare_broker() -> str | None:
    """Returns why the broker cannot be reached, if it cannot."""
    try:
        if url := settings.CELERY_BROKER_TRANSPORT_OPTIONS.get("conn_string"):
            with Connection.connect(url, prepare_threshold=None) as database:
                if database.execute("SELECT to_regclass('pgmq.meta')").fetchone() == (None,):
                    database.execute(get_embedded_install_sql().encode())
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
            # In pgmq a queue is a table, which a role that owns nothing could not make.
            app.amqp.queues[app.conf.task_default_queue].bind(broker.default_channel).declare()
    except (BrokerError, psycopg.OperationalError) as error:
        return str(error).partition("\n")[0]
    except KeyError as error:
        raise LaunchError(f"CELERY_BROKER_URL names no known kind of broker: {error.args[0]}") from error
    return None
