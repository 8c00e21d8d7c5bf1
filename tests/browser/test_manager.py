"""A floor manager's day in the back office."""

from playwright.sync_api import expect

from baccarat.play import dealer
from tests.browser.conftest import PHONE
from tests.browser.looks import assert_accessible
from tests.support.cast import balance
from tests.support.floor import bet

TURNOVER_DRAWN = """turnover => Chart.getChart(document.querySelector('#chart-turnover canvas'))
    .data.datasets[0].data.includes(turnover)"""


def confirm(page, action, reason):
    page.get_by_role("link", name=action).click()
    page.get_by_label("Reason").fill(reason)
    page.get_by_role("button", name=action).click()


def test_watch_the_floor_stop_it_and_settle_a_dispute(cast, visit):
    round = bet(cast.player, cast.studio, banker="100.00", tie="10.00").round
    page = visit(cast.manager, "/admin/")
    studio = page.get_by_role("article", name="Studio")
    expect(studio).to_contain_text("Worst-case pay-out$195.00")
    expect(page.locator(".shoe-watch")).to_contain_text("Banker1.0579%")

    confirm(page, "Stop all gaming", "A card fell")
    expect(studio).to_contain_text("Finishing")
    dealer.close_betting(cast.dealer, round.pk)
    dealer.submit_cards(cast.dealer, round.pk, ["2s", "9h", "3d", "Kc"])
    expect(page.locator(".headline")).to_contain_text("Turnover $110.00 Yesterday $0.00")
    assert page.evaluate(TURNOVER_DRAWN, 110)
    assert_accessible(page)

    page.get_by_label("Round number").fill(str(round.pk))
    page.get_by_role("button", name="Look up").click()
    expect(page.get_by_role("region", name="Cards")).to_contain_text("Banker wins")
    expect(page.get_by_role("row").filter(has_text="Pay-out")).to_contain_text("$1,085.00")
    confirm(page, "Void round", "A card was misread")
    expect(page.get_by_text("Waiting for a second person")).to_be_visible()

    second = visit(cast.second_manager, "/admin/", PHONE)
    assert second.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    second.get_by_role("link", name=f"Void round {round.pk} at Studio").click()
    expect(second.get_by_role("region", name="Cards")).to_contain_text("Banker wins")
    second.get_by_role("link", name="Approve", exact=True).click()
    second.get_by_role("button", name="Approve", exact=True).click()
    expect(second.get_by_text("Approved and carried out")).to_be_visible()
    second.goto("/admin/")
    second.context.clear_cookies()
    assert balance(cast.player) == "1000.00"

    page.goto("/admin/")
    confirm(page, "Resume gaming", "Settled")
    expect(studio).to_contain_text("Waiting for bets")
    expect(page.get_by_text("Nothing needs your attention")).to_be_visible()
    expect(
        second.get_by_label("Password")
    ).to_be_visible()  # A signed-out dashboard does not sit there stale.
