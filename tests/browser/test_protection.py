import re
from datetime import date, timedelta

from playwright.sync_api import expect

from accounts.calendar import days
from accounts.models import User
from baccarat.models import Round
from baccarat.play import preferences
from tests.browser.conftest import PHONE
from tests.browser.looks import assert_accessible
from tests.browser.table import button, expect_rounds, hold_pulse, result, spot
from tests.support.cast import PASSWORD, balance, shuffling


def sign_up(page, mailoutbox):
    page.get_by_label("Username").fill("Zoë")
    page.get_by_label("Email").fill("zoe@example.com")
    page.get_by_label("Date of birth").fill("1990-05-17")
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    field.press("Enter")
    page.wait_for_url("**/confirm-email/")
    page.goto(re.search(r"http://\S+/confirm-email/\S+", mailoutbox[0].body)[0])
    button(page, "Confirm").click()
    expect(page.locator(".header-balance")).to_contain_text("$10,000.00")
    return User.objects.get(username="Zoë")


def follow(page, *links):
    for name in links:
        page.get_by_role("link", name=name, exact=True).first.click()


def test_from_sign_up_to_a_reality_check_and_self_exclusion(visit, cast, clock, mailoutbox):
    clock.set(days.start_of(date(2040, 3, 5)) + timedelta(hours=1))
    table = cast.signature
    assert cast.cashier.is_demo  # So a new player gets play money.
    page = visit(None, "/accounts/signup/", PHONE)
    player = sign_up(page, mailoutbox)
    preferences.store(player, {"animations": "off", "audio": "off"})
    page.goto("/account/reality-check/")
    page.get_by_label("5 minutes", exact=True).check()
    button(page, "Save").click()
    expect(page.get_by_text("Your reality check")).to_be_visible()

    with shuffling(lambda coup: coup.score.winner == "banker", table):
        page.goto(table.get_absolute_url())
    spot(page, "player").click()
    button(page, "Deal").click()
    expect(page.locator("#session-net")).to_have_text("−$1.00")

    hold_pulse(page)
    clock.advance(timedelta(minutes=6))
    result(page).click()
    spot(page, "banker").click()
    button(page, "Deal").click()
    check = page.get_by_role("dialog", name="Reality check")
    expect(check.locator("dd")).to_have_text(["5 minutes", "$1.00", "−$1.00"])
    assert_accessible(page)
    page.reload()
    expect(check).to_be_visible()
    page.keyboard.press("Escape")
    button(page, "Continue").click()
    expect(page.locator("#time-played")).to_have_text("5 min")
    expect(page.locator("#total-bet")).to_have_text("$1.00")
    assert (Round.objects.count(), balance(player)) == (1, "9999.00")
    button(page, "Deal").click()
    expect_rounds(page, 2)

    follow(page, "Limits", "Take a break")
    page.get_by_label("6 months").check()
    button(page, "Continue to self-exclusion").click()
    page.get_by_label("I understand").check()
    button(page, "Start my self-exclusion").click()
    expect(page.get_by_role("heading", name="You are on a break")).to_be_visible()
    page.goto(table.get_absolute_url())
    expect(page.locator("#banner")).to_contain_text("Self-exclusion until")
    expect(button(page, "Rebet and deal")).to_be_disabled()
