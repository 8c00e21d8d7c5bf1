from playwright.sync_api import expect

from tests.casino.revenue.history import FIRST, play_three_days


def test_from_a_months_loss_down_to_the_correction_behind_it(visit, cast, clock):
    play_three_days(cast, clock)
    page = visit(cast.manager, f"/admin/revenue/?first={FIRST}")
    expect(page.locator(".headline > div", has_text="House win")).to_contain_text("44.86")
    drawn = "Chart.getChart(document.querySelector('#chart-running canvas')).data.datasets[0].data"
    assert page.evaluate(drawn) == [130.12, -4.88, -44.86]

    page.get_by_role("navigation", name="Group by").get_by_role("link", name="Month").click()
    page.get_by_role("row", name="2031-02").get_by_role("link", name="174.98").click()
    expect(page.locator("tr.total")).to_contain_text("174.98")
    expect(page.get_by_text("As corrected")).to_have_count(4)

    page.get_by_role("link", name="Revenue of these bets").click()
    page.get_by_role("link", name="Export").click()
    expect(page.locator("[name=first_day]")).to_have_value("2031-02-01")
