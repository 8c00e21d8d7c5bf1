import json
import shutil
from collections.abc import Callable, Iterator
from datetime import time
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder

from accounts import audit
from accounts.calendar import days
from accounts.core.sql.databases import one_session
from accounts.core.sql.snapshots import snapshot
from casino.ops.backups import archive, seals, sql
from casino.ops.database.upgrades import migrations_are_waiting
from casino.ops.errors import LaunchError
from casino.reports.models import Report


@one_session()
def back_up(path: Path, warn: Callable[[str], object], passphrase: str | None = None) -> archive.Manifest:
    """Everything is as of one instant. It takes no lock that play waits for."""
    migrations = [f"{app}.{name}" for app, name in MigrationRecorder(connection).applied_migrations()]
    if not migrations:
        raise LaunchError("The database holds no casino, so there is nothing to back up.")
    with archive.writing(path, passphrase) as file:
        _audit(path.name)
        seals.add(file, with_key=bool(passphrase))
        with snapshot():
            house, now = _house(), days.now()
            reports = list(Report.objects.filter(status=Report.Status.DONE).only("file"))
            with file.open(archive.DATABASE, "w", force_zip64=True) as member:
                sql.dump(member)
        files = list(_copy_files(reports, file, warn))
        units = house["currency"], house["time_zone"], time.fromisoformat(house["day_start"])
        manifest = archive.Manifest(now, *units, migrations, files, house.get("decimals"))
        file.writestr(archive.MANIFEST, manifest.to_json())
    return manifest


def _audit(name: str) -> None:
    """A backup is audited because whoever has the file can work out the cards to come."""
    if not migrations_are_waiting():
        audit.record(None, "backup_started", name)
        return
    # A backup matters most just before an upgrade, when the models may name columns that are not there yet.
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(f"SELECT pg_advisory_xact_lock_shared({days.GATE_LOCK})")
        cursor.execute(
            "INSERT INTO accounts_auditevent "
            "(at, gaming_day, action, subject, subject_type, subject_id, reason, before, after) "
            "SELECT clock_timestamp(), greatest(%s, (SELECT closed_through + 1 FROM accounts_house)), "
            "'backup_started', %s, '', '', '', '{}', '{}'",
            [days.today(), name],
        )


def _house() -> Any:
    """The house row, read without its model, since migrations may be waiting."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT to_json(accounts_house)::text FROM accounts_house")
        return json.loads(cursor.fetchone()[0])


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
