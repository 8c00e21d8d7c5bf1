import io
from contextlib import ExitStack
from zipfile import ZipFile

from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader

from accounts import audit
from accounts.calendar.house import require_same_settings
from accounts.core.sql.databases import one_session
from accounts.models import House
from baccarat.play import recovery
from casino.ops.backups import archive, seals, sql
from casino.ops.errors import LaunchError
from casino.reports.models import Report


def require_fit(manifest: archive.Manifest) -> None:
    """Refuse a backup from a newer release, or one made with other settings. This needs no database."""
    migrations = MigrationLoader(None).disk_migrations
    known = {*migrations, *(old for migration in migrations.values() for old in migration.replaces)}
    if set(manifest.migrations) - {f"{app}.{name}" for app, name in known}:
        raise archive.too_new()
    require_same_settings(
        House(currency=manifest.currency, time_zone=manifest.time_zone, day_start=manifest.day_start)
    )


@one_session()
def restore(file: ZipFile, manifest: archive.Manifest) -> recovery.Retired:
    """One transaction, so nobody ever sees the old shoes active, and a crash leaves the database empty."""
    if connection.introspection.table_names():
        raise LaunchError(
            "The database is not empty, so nothing was restored. "
            "Set CASINO_HOME to a new folder, or DATABASE_URL to a new database."
        )
    with ExitStack() as undo, transaction.atomic():
        with file.open(archive.DATABASE) as script:
            sql.load(io.BufferedReader(script))  # type: ignore[type-var]
        _migrate()
        retired = recovery.retire_software_shoes()
        Report.objects.filter(status=Report.Status.RUNNING).update(status=Report.Status.QUEUED, attempts=0)
        audit.record(
            None,
            "backup_restored",
            f"Backup of {manifest.made_at:%Y-%m-%d %H:%M:%S %Z}",
            after={"shoes_ended": retired.shoes, "bets_refunded": retired.bets},
        )
        _store_files(file, manifest.files, undo)
        seals.put_back(file)
        # If the commit's answer is lost, it may still have happened, and then the files are needed.
        undo.pop_all()
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")
    return retired


def _migrate() -> None:
    with connection.cursor() as cursor:
        # A table cannot be altered while checks of an earlier migration's rows are pending.
        cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
        cursor.execute("SET CONSTRAINTS ALL DEFERRED")


def _store_files(file: ZipFile, names: list[str], undo: ExitStack) -> None:
    for name in names:
        member = file.getinfo(archive.FILES + name)
        # Names are random, so an existing file is either this one or a partial copy from an interrupted restore.
        if default_storage.exists(name):
            if default_storage.size(name) == member.file_size:
                continue
            default_storage.delete(name)
        undo.callback(default_storage.delete, name)
        with file.open(member) as content:
            default_storage.save(name, File(content))
