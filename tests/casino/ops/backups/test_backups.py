"""Backing up the test database, and restoring into a second one on the same server."""

import json
import stat
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, time
from unittest import mock

import psycopg
import pytest
from django.apps import apps
from django.core.exceptions import ImproperlyConfigured
from django.core.files.base import ContentFile
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from accounts.models import AuditEvent, Entry
from baccarat.engine.verify import verify
from baccarat.models import Round, Shoe, Table
from baccarat.play import recovery
from baccarat.rounds import lifecycle
from baccarat.shoes import proofs
from baccarat.terms import Terms
from casino.books.reconciliation import reconcile
from casino.ops.backups import archive, sql
from casino.ops.backups.backup import back_up
from casino.ops.errors import LaunchError
from casino.reports import jobs
from casino.reports.models import Report
from tests.casino.reports.support import Desk
from tests.support.branding import dress
from tests.support.cast import balance, play
from tests.support.floor import bet, finish, in_play, step
from tests.support.installations import load
from tests.support.records import describe

NOON = datetime(2026, 7, 10, 12, tzinfo=UTC)


@pytest.fixture
def books(transactional_db, settings, tmp_path, clock):
    settings.CASINO_HOME, settings.MEDIA_ROOT = tmp_path, tmp_path / "files"
    clock.set(NOON)


@pytest.fixture
def desk(books, api, cast):
    with mock.patch("casino.reports.tasks.send_soon"):
        yield Desk(api(cast.finance))


@pytest.fixture
def file(tmp_path):
    (tmp_path / "backups").mkdir()
    return tmp_path / "backups/casino.zip"


def every_row():
    models = [model for app in ("accounts", "baccarat") for model in apps.get_app_config(app).get_models()]
    return {model.__name__: {repr(row) for row in model.objects.values_list()} for model in models}


def test_a_restore_gives_the_same_books_and_reports(cast, desk, file, empty_installation):
    cast.new_player("Zoë\\.")
    dress(cast.admin)
    describe(cast, cast.player)  # It makes the key for hashes.
    play(cast.player, cast.signature, banker="10", tie="1")
    play(cast.rival, cast.super_six, player="25")
    bet(cast.player, cast.main_floor, banker="5")
    finish(cast.main_floor)
    bet(cast.player, cast.studio, player="7")
    sessions = desk.file()
    done, queued, running = Report.objects.get().pk, desk.ask(), desk.ask()
    Report.objects.filter(pk=running).update(status="running", attempts=jobs.MAX_ATTEMPTS)
    back_up(file, pytest.fail)
    before = every_row()

    with empty_installation():
        assert load(file) == (3, 0)

        after = every_row()
        # The three software shoes have ended, and the shared table's empty round is withdrawn.
        changed = {name: len(rows - after[name]) for name, rows in before.items() if rows - after[name]}
        assert changed == {"Shoe": 3, "Round": 1}
        grown = {name for name, rows in after.items() if len(rows) > len(before[name])}
        assert grown == {"Shoe", "ShoeSeed", "Round", "AuditEvent"}
        assert reconcile() == []
        jobs.run(queued)
        jobs.run(running)
        for report in (done, queued, running):
            assert desk.client.get(f"reports/{report}/download/").getvalue() == sessions
        play(cast.rival, cast.super_six, player="25")
        with pytest.raises(psycopg.errors.CheckViolation), connection.cursor() as cursor:
            cursor.cursor.execute("DELETE FROM accounts_entry")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_a_restore_ends_the_shoes_and_refunds_open_and_closed_rounds(cast, desk, file, empty_installation):
    closed = cast.new_table("salon", Terms.preset("commission"), mode=Table.Mode.SHARED)
    play(cast.rival, cast.super_six, player="25")
    bet(cast.player, cast.main_floor, banker="5", tie="1")
    bet(cast.player, closed, player="30")
    step(closed), step(closed)
    rounds = [in_play(cast.main_floor).pk, in_play(closed).pk]
    exposed = list(Shoe.objects.filter(ended_at=None).values_list("pk", flat=True))
    back_up(file, pytest.fail)

    with empty_installation():
        assert load(file) == (3, 3)

        assert balance(cast.player) == "1000.00"
        assert sorted(Entry.objects.filter(kind="reversal").values_list("amount", flat=True)) == [
            100,
            500,
            3000,
        ]
        assert [verify(proofs.of(shoe)).faults for shoe in Shoe.objects.filter(pk__in=exposed)] == [[]] * 3
        assert Round.objects.filter(~lifecycle.CANCELLED, pk__in=rounds, status="void").count() == 2
        assert sorted(row["voided_stakes"] for row in desk.rows(kind="exceptions")) == ["30.00", "6.00"]
        audited = list(AuditEvent.objects.values_list("action", flat=True))
        assert [audited.count(each) for each in ("shoe_ended", "round_voided", "backup_restored")] == [
            3,
            2,
            1,
        ]
        bet(cast.player, closed, player="30")
        assert finish(closed).shoe_id not in exposed
        assert play(cast.rival, cast.super_six, player="25").round.shoe_id not in exposed
        assert reconcile() == []


def test_play_goes_on_during_a_backup_and_is_left_out_of_it(cast, books, file, empty_installation):
    play(cast.player, cast.signature, banker="10")
    then, dump = balance(cast.player), sql.dump

    def play_elsewhere():
        play(cast.player, cast.signature, tie="10")
        connection.close()

    def dump_after_a_round(into):
        with ThreadPoolExecutor() as thread:
            thread.submit(play_elsewhere).result()
        dump(into)

    with mock.patch.object(sql, "dump", dump_after_a_round):
        back_up(file, pytest.fail)

    assert Round.objects.count() == 2
    with empty_installation():
        load(file)
        assert (Round.objects.count(), balance(cast.player)) == (1, then)


def test_a_restore_is_unseen_until_it_is_whole(cast, desk, file, empty_installation, settings):
    desk.file()
    back_up(file, pytest.fail)
    retire, seen = recovery.retire_software_shoes, []

    def look_from_outside():
        with psycopg.connect(**connection.get_connection_params()) as outside:
            seen.extend(outside.execute("SELECT to_regclass('baccarat_shoe')"))
        return retire()

    with empty_installation():
        with (
            mock.patch.object(recovery, "retire_software_shoes", look_from_outside),
            mock.patch(
                "casino.ops.backups.restore.File", side_effect=[ContentFile(b"x"), OSError("disk full")]
            ),
            pytest.raises(OSError, match="disk full"),
        ):
            load(file)

        assert seen == [(None,)]
        assert connection.introspection.table_names() == []
        assert list((settings.MEDIA_ROOT / "reports").iterdir()) == []


def test_a_database_in_use_is_refused(cast, books, file):
    play(cast.player, cast.signature, banker="10")
    back_up(file, pytest.fail)
    before = every_row()

    with pytest.raises(LaunchError, match="not empty"):
        load(file)
    assert every_row() == before


def test_an_older_backup_is_migrated(books, file, empty_installation):
    call_command("migrate", "sessions", "zero", verbosity=0)
    try:
        assert "sessions.0001_initial" not in back_up(file, pytest.fail).migrations
    finally:
        call_command("migrate", verbosity=0)

    with empty_installation():
        load(file)
        assert "django_session" in connection.introspection.table_names()


def test_every_migration_can_run_inside_a_restores_transaction():
    assert [key for key, each in MigrationLoader(None).disk_migrations.items() if not each.atomic] == []


def test_a_failed_backup_leaves_no_file_and_none_is_overwritten(books, file):
    with (
        mock.patch.object(sql, "_OPTIONS", ["--table=no_such_table"]),
        pytest.raises(LaunchError, match="no matching tables"),
    ):
        back_up(file, pytest.fail)
    assert list(file.parent.iterdir()) == []

    file.write_text("last night's")
    with pytest.raises(LaunchError, match="already exists"):
        back_up(file, pytest.fail)
    assert file.read_text() == "last night's"


def small_backup(file, **changes):
    manifest = json.loads(archive.Manifest(NOON, "USD", "UTC", time(6), [], []).to_json()) | changes
    with zipfile.ZipFile(file, "w") as contents:
        contents.writestr(archive.DATABASE, "SELECT 'the books';")
        contents.writestr(archive.MANIFEST, json.dumps(manifest))
    return file.read_bytes()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data[:-30], "damaged or cut short"),
        (lambda data: data.replace(b"the books", b"the b00ks"), "damaged or cut short"),
        (lambda data: data.replace(b"manifest.json", b"workbook.json"), "not a file as"),
        (lambda data: b"PGDMP", "not a file as"),
        (lambda data: b"", "not a file as"),
    ],
    ids=["truncated", "changed", "another zip", "a dump", "empty"],
)
def test_a_spoilt_file_is_refused_before_any_database_is_touched(file, spoil, message):
    file.write_bytes(spoil(small_backup(file)))
    with pytest.raises(LaunchError, match=message):
        load(file)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"currency": "EUR"}, "CASINO_CURRENCY"),
        ({"time_zone": "Asia/Macau"}, "CASINO_TIME_ZONE"),
        ({"day_start": "04:00"}, "CASINO_DAY_START"),
        ({"migrations": ["accounts.9999_later"]}, "newer release"),
        ({"version": 2}, "newer release"),
        ({"files": ["reports/lost.csv"]}, "damaged"),
    ],
    ids=str,
)
def test_a_backup_that_does_not_fit_is_refused_likewise(file, changes, message):
    small_backup(file, **changes)
    with pytest.raises((LaunchError, ImproperlyConfigured), match=message):
        load(file)
