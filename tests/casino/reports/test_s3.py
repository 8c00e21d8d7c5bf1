"""Report files in S3, through django-storages. The server is moto's stand-in, on loopback."""

import os
import secrets
import zipfile
from datetime import timedelta

import pytest
from botocore.exceptions import EndpointConnectionError
from django.core.files.storage import default_storage
from django.http import QueryDict
from moto.server import ThreadedMotoServer

from accounts.calendar import days
from accounts.mail import sending
from accounts.models import OutgoingMail
from casino.delivery import job, letter
from casino.delivery.models import Copy
from casino.ops.backups import archive
from casino.ops.backups.backup import back_up
from casino.ops.backups.restore import restore
from casino.ops.local.ports import LOOPBACK
from casino.reports import pages, sheet
from casino.reports.models import Report
from casino.reports.tasks import make_report
from casino.seals import copies
from tests.casino.delivery.support import close, schedule
from tests.support.cast import play_to
from tests.support.smtp import files_of

PLAYERS = [f"p{number}" for number in range(9)]


@pytest.fixture(scope="module")
def endpoint():
    with pytest.MonkeyPatch.context() as patch:
        # Nothing of the developer's own account may be read, and no other host asked for one.
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            patch.delenv(name)
        patch.setenv("AWS_CONFIG_FILE", os.devnull)
        patch.setenv("AWS_SHARED_CREDENTIALS_FILE", os.devnull)
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        server = ThreadedMotoServer(LOOPBACK, 0, verbose=False)
        server.start()
        yield f"http://{LOOPBACK}:{server.get_host_and_port()[1]}"
        server.stop()


@pytest.fixture
def use_new_bucket(endpoint, settings):
    def use():
        options = {
            "endpoint_url": endpoint,
            "proxies": {},
            "access_key": "dummy",
            "secret_key": "dummy",
            "region_name": "us-east-1",
            "bucket_name": secrets.token_hex(8),
            "location": "casino",
        }
        s3 = {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": options}
        settings.STORAGES = settings.STORAGES | {"default": s3}
        default_storage.bucket.create()

    return use


@pytest.fixture
def report(use_new_bucket, cast, desk, monkeypatch):
    """Sessions, with a page for each player."""
    use_new_bucket()
    monkeypatch.setattr(pages, "ROWS_PER_PAGE", 1)
    for name in PLAYERS:
        play_to("player", cast.new_player(name), cast.signature, banker="1.00")
    make_report(pk := desk.ask())
    return Report.objects.get(pk=pk)


def download(desk, report):
    return desk.client.get(f"reports/{report.pk}/download/")


def player_on_page(report, number):
    (row,) = sheet.of(report, QueryDict(f"page={number}")).rows
    return next(cell.text for cell in row.cells if cell.column.name == "player")


def test_a_report_is_stored_and_downloaded_and_its_pages_fetch_only_their_part(report, desk, settings):
    assert not settings.MEDIA_ROOT.exists()
    assert download(desk, report).getvalue().count(b",signature,") == len(PLAYERS)

    fetched = []
    default_storage.connection.meta.client.meta.events.register(
        "after-call.s3.GetObject", lambda parsed, **_: fetched.append(parsed["ContentLength"])
    )
    for number, name in enumerate(PLAYERS, 1):
        fetched.clear()
        assert player_on_page(report, number) == name
        assert 0 < sum(fetched) < default_storage.size(report.pages_name) / 5


def test_a_backup_carries_the_files_to_another_bucket_and_lost_ones_are_explained(
    report, desk, tmp_path, use_new_bucket, empty_installation
):
    content, warnings = download(desk, report).getvalue(), []
    back_up(tmp_path / "whole.zip", warnings.append)
    assert not warnings

    use_new_bucket()
    assert sheet.of(report, QueryDict()) is None
    assert "no longer in storage" in download(desk, report).json()["detail"]
    back_up(tmp_path / "lacking.zip", warnings.append)
    assert len(warnings) == 2
    with zipfile.ZipFile(tmp_path / "lacking.zip") as lacking:
        assert not [name for name in lacking.namelist() if name.startswith(archive.FILES)]

    with empty_installation(), archive.reading(tmp_path / "whole.zip") as (file, manifest):
        restore(file, manifest)
        assert download(desk, report).getvalue() == content
        assert player_on_page(Report.objects.get(), 9) == PLAYERS[-1]


def test_a_delivery_waits_out_an_outage_and_attaches_what_the_bucket_holds(
    use_new_bucket, cast, clock, inbox, sent, monkeypatch
):
    use_new_bucket()
    cast.finance.email = "finance@example.com"
    cast.finance.save()
    play_to("player", cast.player, cast.signature, banker="1.00")
    schedule(cast, "Daily", kinds=["sessions", "tables", "bets"], format="csv")
    close(clock)
    job.run()
    for pk in Report.objects.filter(format="csv").values_list("pk", flat=True):
        make_report(pk)
    job.run()
    sessions, lost, _ = (
        Report.objects.get(kind=kind, format="csv") for kind in ("sessions", "tables", "bets")
    )
    default_storage.delete(lost.file.name)
    monkeypatch.setattr(letter, "MOST_ATTACHED", default_storage.size(sessions.file.name))

    def fail(**_):
        raise EndpointConnectionError(endpoint_url="the bucket")

    events = default_storage.connection.meta.client.meta.events
    events.register("before-call.s3", fail)
    sending.send_due()
    events.unregister("before-call.s3", fail)
    assert (inbox.messages, OutgoingMail.objects.get().problem) == ([], "EndpointConnectionError")

    clock.advance(timedelta(minutes=1))
    sending.send_due()
    (mail,) = inbox.messages
    files, day = files_of(mail), days.today() - days.ONE_DAY
    with sessions.file.open() as stored:
        assert files == {sessions.download_name: stored.read(), f"seal-{day}.json": copies.read(day)}
    assert b",signature," in files[sessions.download_name]
    assert Copy.objects.get().contents[1:3] == [
        "Table results: a link, because the machine that sent the mail could not find the file",
        "Bets: a link, because it is too large for this mail",
    ]
