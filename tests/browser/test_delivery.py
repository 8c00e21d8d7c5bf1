"""Finance schedules the day's reports, two workers send them, and the page shows what went."""

from unittest import mock

from playwright.sync_api import expect

from accounts.calendar import days
from accounts.mail import sending
from accounts.models import User
from casino.books import closing
from casino.delivery import job
from casino.delivery.models import Delivery
from casino.reports import jobs
from casino.seals.format import Signed
from casino.seals.models import Seal
from tests.browser.looks import assert_accessible
from tests.support.cast import play_to
from tests.support.races import race
from tests.support.smtp import files_of, text_of


@mock.patch("casino.reports.tasks.send_soon", mock.Mock())
def test_a_schedule_is_sent_once_with_its_file_and_seal(cast, clock, visit, inbox, settings, tmp_path):
    settings.CASINO_HOME, settings.MEDIA_ROOT = tmp_path, tmp_path / "files"
    User.objects.filter(pk=cast.finance.pk).update(email="finance@example.com")
    day = play_to("player", cast.player, cast.signature, banker="10.00").round.settled_day
    clock.advance(days.ONE_DAY)
    closing.close_due()

    page = visit(cast.finance, "/admin/")
    page.get_by_role("link", name="Nobody gets each day's seal").click()
    page.get_by_role("link", name="Add schedule").first.click()
    page.get_by_label("Name").fill("Morning figures")
    page.get_by_label("Session tallies").check()
    page.get_by_label("Format").select_option("csv")
    page.get_by_label("CSV style").select_option("semicolon")
    page.get_by_label("Also send the last whole period now").check()
    assert_accessible(page)
    page.get_by_role("button", name="Save and keep editing").click()
    expect(page.get_by_text("Next delivery")).to_be_visible()

    race(job.run, job.run)
    report = Delivery.objects.get().reports.get()
    jobs.run(report.pk)
    for step in (job.run, sending.send_due, job.run):
        race(step, step)

    (mail,) = inbox.messages
    report.refresh_from_db()
    seal, files = Seal.objects.get().signed, files_of(mail)
    with report.file.open() as stored:
        assert files[report.download_name] == stored.read()
    assert b";10,00;" in files[report.download_name]
    assert Signed.from_json(files[f"seal-{day}.json"]) == seal
    assert "House win: $10.00" in text_of(mail)
    assert seal.digest in text_of(mail)

    page.reload()
    page.get_by_role("region", name="Deliveries").get_by_role("link").first.click()
    expect(page.get_by_text(f"attached as {report.download_name}")).to_be_visible()
    expect(page.get_by_text(seal.digest)).to_be_visible()
    assert_accessible(page)
