from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.looks import assert_accessible
from tests.browser.table import button, notices, result, sit
from tests.support.corrections import PLAYER_WINS, settled
from tests.support.floor import bet


def test_two_people_correct_a_round_and_its_winner_is_told(cast, visit):
    bet(cast.player, cast.studio, banker="100")
    bet(cast.rival, cast.studio, player="50", tie="5")
    round = settled(cast, PLAYER_WINS)
    seat = sit(visit, cast.player, cast.studio, PHONE)
    address = f"/admin/baccarat/round/{round.pk}/change/"

    manager = visit(cast.manager, address)
    manager.get_by_role("link", name="Correct cards").click()
    manager.get_by_label("Player's cards").fill("2s Ah Kh")
    manager.get_by_label("Banker's cards").fill("Ad Qc 8d")
    manager.get_by_label("Reason").fill("The video shows other cards")
    button(manager, "Show the differences").click()
    expect(manager.locator(".affected")).to_contain_text(["+$195.00", "$100.00"])
    assert_accessible(manager)
    button(manager, "Ask for approval").click()
    expect(manager.locator(".waiting")).to_contain_text("Banker wins")

    approver = visit(cast.finance, address)
    approver.get_by_role("link", name="Approve", exact=True).click()
    expect(approver.locator(".review")).to_contain_text("pays $195.00 and takes back $100.00")
    button(approver, "Approve").click()

    expect(result(seat)).to_contain_text("Corrected: Banker wins")
    expect(notices(seat)).to_contain_text(["were corrected, which added $195.00"])
    expect(seat.locator("#hands [data-card]")).to_have_count(6)
    seat.goto(f"/history/{round.pk}/")
    expect(seat.locator(".notice")).to_contain_text("The video shows other cards")
    expect(seat.locator(".sums").last).to_contain_text("$1,095.00")
    manager.reload()
    expect(manager.locator(".affected")).to_contain_text(["Player wins", "approved by finance"])
