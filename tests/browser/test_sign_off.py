"""Finance signs a day off, a manager agrees, and the pack's summary says so."""

from unittest import mock

from playwright.sync_api import expect

from accounts.calendar import days
from casino.books import closing, runs
from casino.reports import jobs
from casino.reports.models import Report
from tests.browser.looks import assert_accessible
from tests.casino.packs.support import unzip
from tests.support.cast import play_to


@mock.patch("casino.reports.tasks.send_soon", mock.Mock())
def test_two_people_sign_off_and_finance_downloads_the_pack(cast, clock, visit, settings, tmp_path):
    settings.CASINO_HOME, settings.MEDIA_ROOT = tmp_path, tmp_path / "files"
    play_to("player", cast.player, cast.signature, banker="10.00")
    clock.advance(days.ONE_DAY)
    closing.close_due()
    runs.run_now(print)

    page = visit(cast.finance, "/admin/packs/signoff/add/")
    page.get_by_label("Note").fill("Agreed to the bank")
    assert_accessible(page)
    page.get_by_role("button", name="Sign off").click()
    page.wait_for_url("**/change/")

    second = visit(cast.manager, "/admin/packs/signoff/" + page.url.split("/signoff/")[1])
    second.get_by_role("link", name="Open the approval").click()
    second.get_by_role("link", name="Approve", exact=True).click()
    expect(second.locator(".review")).to_contain_text("$1,000.00")
    second.get_by_role("button", name="Approve").click()
    expect(second.get_by_text("Approved and carried out")).to_be_visible()

    page.get_by_role("link", name="Make the auditor's pack").click()
    page.get_by_label("Last gaming day").press("Enter")
    page.wait_for_url("**/change/")
    jobs.run(Report.objects.get(kind="pack").pk)
    expect(page.get_by_text("entries.csv")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download ZIP").click()
    page.set_content(unzip(download.value.path().read_bytes())["summary.html"].decode())
    expect(page.get_by_text("was signed off by finance")).to_contain_text("manager agreed")
