from playwright.sync_api import expect

from accounts.calendar import days
from casino.reports import actions
from casino.reports.models import Report
from casino.reports.tasks import make_report
from tests.browser.conftest import PHONE
from tests.browser.looks import assert_accessible
from tests.casino.books.history import deal, void
from tests.support import floor
from tests.support.cast import play_to


def test_from_the_largest_loss_to_its_rounds_and_roads(cast, visit, settings, tmp_path, monkeypatch):
    settings.CASINO_HOME, settings.MEDIA_ROOT = tmp_path, tmp_path / "files"
    monkeypatch.setattr("casino.reports.tasks.send_soon", lambda pk: None)
    play_to("player", cast.rival, cast.signature, banker="300.00")
    for cards in ("Kh 4d Qh 5d", "4s 4d 5h 5c", "4s Kd 5h Kc"):
        for player in (cast.player, cast.rival):
            floor.bet(player, cast.studio, banker="100.00" if player == cast.player else "10.00")
        last = deal(cast, cards)
    void(cast, last)

    page = visit(cast.finance, "/admin/reports/report/add/")
    expect(page.get_by_label("Group by")).to_be_hidden()
    expect(page.get_by_label("CSV style")).to_be_hidden()
    page.get_by_label("Format").select_option("csv")
    page.get_by_label("CSV style").select_option("semicolon")
    page.get_by_role("button", name="Make report").click()
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()
    make_report(Report.objects.get().pk)

    page.get_by_text("Counts and stakes by spot").click()
    expect(page.get_by_role("region", name="Total")).to_contain_text("Players' rounds voided2")
    page.wait_for_load_state()
    headings = page.get_by_role("columnheader")
    assert headings.all_inner_texts()[:5] == ["Player", "Table", "Started", "Turnover", "House win"]
    page.get_by_role("link", name="House win").click()
    expect(page.locator("#rows tbody tr").first).to_contain_text("$300.00")
    page.get_by_text("Filter and choose columns").click()
    page.get_by_label("Figure").select_option("house_win")
    page.get_by_label("At most").fill("-50")
    page.get_by_label("Stakes by spot").check()
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_role("region", name="Matching rows, real play")).to_contain_text("-$95.00")
    expect(headings.filter(has_text="On ").filter(has_not_text="End")).to_have_text(["On Banker"])
    assert_accessible(page)

    page.locator("#rows").get_by_role("link", name="Rounds", exact=True).click()
    expect(page.locator("#result_list tbody tr")).to_have_count(3)
    page.go_back()
    page.get_by_role("link", name="Roads").click()
    expect(page.get_by_role("region", name="Roads")).to_contain_text("Banker 1, Player 0, Tie 1")
    expect(page.locator(".facts")).to_contain_text("House win-$95.00")
    assert_accessible(page)


def test_a_correction_leaves_a_phone_room_for_the_money(cast, clock, visit, settings, tmp_path, monkeypatch):
    settings.CASINO_HOME, settings.MEDIA_ROOT = tmp_path, tmp_path / "files"
    monkeypatch.setattr("casino.reports.tasks.send_soon", lambda pk: None)
    played = play_to("player", cast.player, cast.signature, banker="10.00").round
    clock.advance(days.ONE_DAY)
    void(cast, played)
    report = actions.request(cast.finance, "sessions", days.today(), days.today(), "csv")
    make_report(report.pk)

    page = visit(cast.finance, f"/admin/reports/report/{report.pk}/change/#rows", PHONE)
    expect(page.get_by_role("cell", name="correction on")).to_be_visible()
    expect(page.get_by_role("columnheader", name="Turnover", exact=True)).to_be_in_viewport(ratio=0.5)
