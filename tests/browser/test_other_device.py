"""A bet from another device gets its result on an open table, however late the page hears of it."""

from playwright.sync_api import expect

from baccarat.play import dealer
from tests.browser.table import hold_pulse, sit, spot
from tests.support import floor
from tests.support.stack import wait_until


def test_the_result_is_shown_whenever_the_page_hears_of_the_bet(cast, visit):
    def bet_unheard(stake):
        floor.bet(cast.player, table, player=stake)
        round = floor.closed(cast)
        expect(page.locator("#phase")).to_contain_text("No more bets")
        return round

    def deal(round):
        dealer.submit_cards(cast.dealer, round.pk, floor.NATURAL)
        expect(page.locator(".verdict")).to_contain_text("Player wins")

    def have_it_ask():
        page.evaluate("new BroadcastChannel('balance').postMessage('changed')")

    table = cast.studio
    page = sit(visit, cast.player, table)
    hold_pulse(page)
    floor.bet(cast.rival, table, tie="5")
    expect(spot(page, "tie")).to_contain_text("$5")  # So the stream has begun.
    net = page.locator(".result-net b")

    # It hears only once the next round is open.
    deal(bet_unheard("10"))
    expect(page.locator("#phase")).to_contain_text("Place your bets")
    expect(page.locator("#balance")).to_have_text("$1,000.00")
    have_it_ask()
    expect(page.locator("#balance")).to_have_text("$1,010.00")
    expect(net).to_have_text("+$10.00")

    # Its answer is read before the round ends, and arrives after.
    round = bet_unheard("20")
    held = []
    page.route("**/own/*", lambda route: held.append((route, route.fetch())), times=1)
    have_it_ask()
    wait_until(lambda: page.evaluate("true") and held)  # Playwright runs a route only during a call.
    deal(round)
    route, answer = held[0]
    route.fulfill(response=answer)
    expect(net).to_have_text("+$20.00")
    expect(page.locator("#balance")).to_have_text("$1,030.00")
