"""Whether the database has caught up with this release."""

from functools import cache

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder


def migrations_are_waiting() -> bool:
    """A database that has a later release's migrations too is not behind."""
    return not _latest() <= MigrationRecorder(connection).applied_migrations().keys()


@cache
def _latest() -> set[tuple[str, str]]:
    return set(MigrationLoader(None).graph.leaf_nodes())
