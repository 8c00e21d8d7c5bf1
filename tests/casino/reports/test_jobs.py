import errno
import os
import resource
import threading
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path
from unittest import mock

import psycopg
import pytest
from django.core.files.storage import FileSystemStorage
from django.db import IntegrityError, OperationalError, connection

from accounts.models import AuditEvent, House
from casino.reports import actions, jobs, tasks
from casino.reports.kinds import DAILY_KINDS
from casino.reports.models import Report
from casino.reports.writers import WRITERS, csv
from tests.casino.reports.support import BODY
from tests.support.api import refusal
from tests.support.cast import play
from tests.support.races import race


class Killed(BaseException):
    """Passes every `except Exception`, so that the job leaves things as kill -9 would."""


def files(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file())


def files_of(report):
    return [Path(report.file.storage.path(name)) for name in (report.file.name, report.pages_name)]


def requeue():
    with mock.patch.object(tasks.make_report, "delay", tasks.make_report):
        tasks.requeue_stale()


def storing_half_then(error):
    save = FileSystemStorage._save

    def half(storage, name, content):
        os.truncate(storage.path(save(storage, name, content)), 10)
        raise error

    return mock.patch.object(FileSystemStorage, "_save", half)


def kill_during(call):
    with storing_half_then(Killed), pytest.raises(Killed):
        call()


def test_a_repeated_or_doubled_task_makes_one_file(desk, sent, tmp_path):
    pk = desk.ask()
    assert sent == [pk]
    race(*[lambda: tasks.make_report(pk)] * 4)
    tasks.make_report(pk)
    report = Report.objects.get()
    assert (report.status, report.attempts, files(tmp_path)) == ("done", 1, files_of(report))


def test_a_broker_that_hangs_then_fails_costs_only_a_delay(api, cast, clock):
    answered, failed = threading.Event(), threading.Event()

    def hang(*args, **options):
        if answered.wait(30):
            failed.set()
        raise ConnectionError

    with mock.patch.object(tasks.make_report, "apply_async", hang):
        assert api(cast.finance).post("reports/", BODY).status_code == 202
        answered.set()
        assert failed.wait(30)
    clock.advance(tasks.LOST_AFTER + timedelta(seconds=1))
    requeue()
    assert Report.objects.get().status == "done"


def test_a_slow_job_shows_progress_keeps_its_snapshot_and_is_not_redone(cast, desk, clock):
    play(cast.player, cast.signature, banker="1.00")
    seen = []

    def meanwhile():
        clock.advance(timedelta(minutes=20))
        requeue()
        seen.append(Report.objects.values_list("status", "progress", "attempts").get())

    def slowly(path, report, kind, rows, totals):
        race(lambda: play(cast.player, cast.signature, banker="500.00"))
        rows = list(rows)
        race(meanwhile)
        csv.write(path, report, kind, rows, totals)

    with mock.patch.dict(WRITERS, csv=slowly):
        assert [row["staked"] for row in desk.rows()] == ["1.00"]
    assert seen == [("running", 95, 1)]


def test_a_killed_job_is_redone_once(desk, tmp_path):
    pk = desk.ask()
    kill_during(lambda: tasks.make_report(pk))
    assert refusal(desk.client.get(f"reports/{pk}/download/")) == "wrong_state"
    requeue()
    report = Report.objects.get()
    assert (report.status, report.attempts, files(tmp_path)) == ("done", 2, files_of(report))


def test_a_job_killed_three_times_fails(desk, tmp_path):
    pk = desk.ask()
    kill_during(lambda: tasks.make_report(pk))
    kill_during(requeue)
    kill_during(requeue)
    requeue()
    assert (desk.state(pk)["status"], files(tmp_path)) == ("failed", [])
    assert "interrupted 3 times" in desk.state(pk)["error"]


def test_a_job_that_loses_the_database_is_redone(desk, tmp_path):
    pk = desk.ask()

    def cut_off(*arguments):
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_terminate_backend(pg_backend_pid())")

    with mock.patch.dict(WRITERS, csv=cut_off):
        tasks.make_report(pk)
    requeue()
    report = Report.objects.get()
    assert (report.status, report.attempts, files(tmp_path)) == ("done", 2, files_of(report))


def test_a_job_that_never_hears_its_last_commit_keeps_its_file(desk, tmp_path):
    pk = desk.ask()

    def lose_the_answer(execute, sql, params, *more):
        result = execute(sql, params, *more)
        if sql.startswith("UPDATE") and "done" in params:
            raise OperationalError from psycopg.OperationalError("the connection is lost")
        return result

    with connection.execute_wrapper(lose_the_answer):
        tasks.make_report(pk)
    report = Report.objects.get()
    assert (report.status, files(tmp_path)) == ("done", files_of(report))


def test_a_draft_is_removed_though_another_node_redid_its_report(desk, settings, tmp_path):
    pk = desk.ask()
    kill_during(lambda: tasks.make_report(pk))
    settings.CASINO_HOME = tmp_path / "another node"
    requeue()
    assert files(tmp_path / "scratch")
    settings.CASINO_HOME = tmp_path
    desk.file()
    assert files(tmp_path / "scratch") == []


def test_a_job_that_was_taken_over_leaves_no_second_file(desk, tmp_path):
    pk = desk.ask()

    def overtaken(*arguments):
        csv.write(*arguments)
        race(lambda: Report.objects.update(file="reports/newer.csv"))

    with mock.patch.dict(WRITERS, csv=overtaken):
        tasks.make_report(pk)
    assert (desk.state(pk)["status"], files(tmp_path)) == ("running", [])


@pytest.mark.parametrize("attempts", [1, jobs.MAX_ATTEMPTS])
def test_a_takeover_that_comes_too_late_keeps_the_finished_file(desk, tmp_path, attempts):
    pk = desk.ask()
    jobs.run(pk)
    as_it_was_read = Report.objects.get()
    as_it_was_read.status, as_it_was_read.attempts = "running", attempts
    with mock.patch.object(Report.objects, "get", return_value=as_it_was_read):
        jobs.run(pk)
    report = Report.objects.get()
    assert (report.status, files(tmp_path)) == ("done", files_of(report))


FULL = OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize(
    "full_disk",
    [storing_half_then(FULL), mock.patch("xlsxwriter.workbook.ZipFile", side_effect=FULL)],
    ids=["storing", "writing"],
)
def test_a_full_disk_fails_cleanly_and_can_be_retried(desk, sent, tmp_path, full_disk):
    pk = desk.ask(format="xlsx")
    with full_disk:
        tasks.make_report(pk)
    assert desk.state(pk)["error"] == "The file could not be written: No space left on device."
    assert files(tmp_path) == []
    assert refusal(desk.client.get(f"reports/{pk}/download/")) == "wrong_state"
    assert desk.client.post(f"reports/{pk}/retry/").json()["status"] == "queued"
    assert refusal(desk.client.post(f"reports/{pk}/retry/")) == "wrong_state"
    assert sent == [pk, pk]
    tasks.make_report(pk)
    assert (desk.state(pk)["status"], desk.state(pk)["error"]) == ("done", "")


@contextmanager
def files_limited_to(size):
    """The kernel refuses the write, as on a full disk. A log or a .pyc would be cut short too, so none is written."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    with mock.patch.object(jobs, "logger"), mock.patch("sys.dont_write_bytecode", True):
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_a_write_that_the_kernel_refuses_leaves_no_download(desk, tmp_path, format):
    pk = desk.ask(format=format)
    with files_limited_to(50):
        tasks.make_report(pk)
    assert desk.state(pk)["error"] == "The file could not be written: File too large."
    assert files(tmp_path) == []
    assert refusal(desk.client.get(f"reports/{pk}/download/")) == "wrong_state"


def test_an_unexpected_error_is_a_failure_with_a_reason(desk):
    pk = desk.ask()
    with mock.patch.object(House.objects, "get", side_effect=ZeroDivisionError):
        jobs.run(pk)
    assert "ZeroDivisionError" in desk.state(pk)["error"]


def test_a_closed_day_gets_each_kind_of_report_once(sent):
    day = date(2026, 7, 9)
    race(*[lambda: actions.request_for_closed_day(day)] * 3)
    reports = actions.request_for_closed_day(day)
    assert [report.kind for report in reports] == list(DAILY_KINDS)
    assert sorted(sent) == sorted(report.pk for report in reports)
    assert (
        Report.objects.count()
        == AuditEvent.objects.filter(action="report_requested").count()
        == len(DAILY_KINDS)
    )
    for pk in sent:
        tasks.make_report(pk)
    assert set(Report.objects.values_list("status", "format")) == {("done", "xlsx")}
    with connection.cursor() as cursor, pytest.raises(IntegrityError, match="one_report_per_closed_day"):
        cursor.execute("UPDATE reports_report SET kind = 'tables'")
