"""A withdrawal from the player's phone to the cashier's desk."""

from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.looks import assert_accessible
from tests.support.cast import balance


def test_a_player_asks_and_the_cashier_pays(cast, visit):
    phone = visit(cast.player, "/wallet/", PHONE)
    phone.get_by_label("Amount to withdraw").fill("250")
    phone.get_by_role("button", name="Withdraw", exact=True).click()
    expect(phone.get_by_text("$250.00 is held for you")).to_be_visible()
    assert_accessible(phone)

    desk = visit(cast.cashier, "/admin/accounts/cashmovement/queue/")
    desk.get_by_role("link", name="Pay", exact=True).click()
    desk.get_by_label("Reference").fill("Bank 41")
    desk.get_by_role("button", name="Pay", exact=True).click()
    expect(desk.get_by_text("$250.00 paid to player1")).to_be_visible()

    phone.get_by_role("button", name="Cancel").click()
    expect(phone.get_by_text("was already paid")).to_be_visible()
    expect(phone.get_by_role("region", name="Withdrawals")).to_contain_text("Bank 41")
    assert balance(cast.player) == "750.00"


def test_a_shift_at_the_desk_from_float_to_count(cast, visit):
    player_page = f"/admin/accounts/wallet/{cast.player.pk}/change/"
    desk = visit(cast.cashier, "/admin/accounts/cashmovement/queue/")

    def do(button, submit=None, **fields):
        desk.get_by_role("link", name=button, exact=True).click()
        for label, text in fields.items():
            desk.get_by_label(label).first.fill(text)
        desk.get_by_role("button", name=submit or button, exact=True).click()

    do("Open a drawer", "Open drawer", Float="500")
    desk.goto(player_page)
    do("Deposit", Amount="200", Reason="Buy-in", Reference="R1")
    do("Pay out", Amount="50", Reference="R1")
    desk.get_by_label("use the reference again").check()
    desk.get_by_role("button", name="Pay out").click()
    desk.get_by_role("link", name="Print the receipt").click()
    expect(desk.get_by_role("main")).to_contain_text("$50.00")
    assert_accessible(desk)
    desk.evaluate("() => { window.print = () => document.body.append('Sent to the printer') }")
    desk.get_by_role("button", name="Print").click()
    expect(desk.get_by_text("Sent to the printer")).to_be_visible()
    desk.emulate_media(media="print")
    expect(desk.get_by_role("navigation")).to_be_hidden()
    desk.emulate_media(media="screen")

    desk.goto("/admin/accounts/drawer/")
    do("Count and close", counted="645")
    expect(desk.get_by_text("$645.00 counted, $650.00 expected. $5.00 short.")).to_be_visible()
