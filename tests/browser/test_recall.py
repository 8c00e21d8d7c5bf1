from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.looks import assert_accessible
from tests.browser.table import button, sit
from tests.support.cast import play_to


def assert_usable(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert_accessible(page)


def test_a_player_finds_a_round_replays_it_and_downloads_a_statement(visit, cast):
    round = play_to("banker", cast.player, cast.signature, banker="100").round
    play_to("player", cast.player, cast.signature, banker="10")
    page = sit(visit, cast.player, cast.signature, PHONE)
    button(page, "Information").click()
    expect(page.locator(".round-line")).to_have_count(2)
    page.get_by_role("link", name="All your rounds here").click()

    page.get_by_label("Outcome").select_option("won")
    button(page, "Filter").click()
    expect(page).to_have_url("/history/?table=signature&outcome=won&from=&to=")
    expect(page.locator(".round-line")).to_have_count(1)
    assert_usable(page)

    page.get_by_role("link", name=f"Replay Round {round.pk}").click()
    cards, verdict, dealt = page.locator("#hands .card"), page.locator(".verdict"), round.cards.split()
    expect(verdict).to_contain_text("Banker wins")
    assert_usable(page)
    button(page, "Previous card").click()
    expect(cards).to_have_count(len(dealt) - 1)
    expect(verdict).to_be_empty()
    button(page, "Play").click()
    expect(verdict).to_contain_text("Banker wins")
    # Both presses in one go, so that no card can come between them.
    button(page, "Play again").evaluate("play => { play.click(); play.click() }")
    expect(cards).to_have_count(0)
    button(page, "Next card").click()
    expect(cards).to_have_attribute("data-card", dealt[0])

    page.get_by_role("link", name="Wallet").click()
    expect(page.locator(".figures dd").last).to_have_text("$1,085.00")
    assert_usable(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    assert download.value.path().read_text().endswith("closing,Closing balance,,1085.00,USD\n")
