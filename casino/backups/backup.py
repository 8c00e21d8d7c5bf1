import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from zipfile import ZipFile

from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from accounts import audit, days
from accounts.models import House
from casino.backups import archive, sql
from casino.books.reading import snapshot
from casino.local.errors import LaunchError
from casino.reports.models import Report


def back_up(path: Path, warn: Callable[[str], object]) -> archive.Manifest:
    """Everything is as of one instant. It takes no lock that play waits for."""
    migrations = [f"{app}.{name}" for app, name in MigrationRecorder(connection).applied_migrations()]
    if not migrations:
        raise LaunchError("The database holds no casino, so there is nothing to back up.")
    with archive.writing(path) as file:
        # Whoever has the file can work out the cards to come.
        audit.record(None, "backup_started", path.name)
        with snapshot():
            house, now = House.objects.get(), days.now()
            reports = list(Report.objects.filter(status=Report.Status.DONE).only("file"))
            with file.open(archive.DATABASE, "w", force_zip64=True) as member:
                sql.dump(member)
        files = list(_copy_files(reports, file, warn))
        manifest = archive.Manifest(
            now, house.currency, house.time_zone, house.day_start, migrations, files, house.decimals
        )
        file.writestr(archive.MANIFEST, manifest.to_json())
    return manifest


def _copy_files(reports: list[Report], file: ZipFile, warn: Callable[[str], object]) -> Iterator[str]:
    """A finished report's files never change, so they need no snapshot."""
    for report in reports:
        for name in (str(report.file.name), report.pages_name):
            try:
                source = default_storage.open(name)
            except FileNotFoundError:
                warn(f"{report} has lost its file {name}, so the backup lacks it too.")
                continue
            with source, file.open(archive.FILES + name, "w", force_zip64=True) as member:
                shutil.copyfileobj(source, member)
            yield name
