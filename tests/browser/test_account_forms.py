"""The plain forms of the player's site, and a new member of staff's first sign-in."""

import re
from datetime import date, timedelta

from playwright.sync_api import expect

from accounts.calendar import days
from accounts.identity import tokens, two_factor
from accounts.models import User, Wallet
from accounts.protection import playtime
from tests.accounts.identity.login.support import code
from tests.browser.conftest import PHONE
from tests.browser.looks import assert_accessible
from tests.browser.table import button
from tests.support.cast import PASSWORD, play


def double_tap(page, name):
    """Both taps land before the answer does. Only the first may send the form."""
    with page.expect_navigation():
        sent = button(page, name).evaluate(
            """button => {
                const sent = [];
                addEventListener("submit", event => sent.push(!event.defaultPrevented));
                button.click();
                button.click();
                return sent;
            }"""
        )
    assert sent == [True, False]


def sign_in(page, name):
    page.get_by_label("Username").fill(name)
    give_password(page)


def give_password(page):
    page.locator("[type=password]").fill(PASSWORD)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def test_a_double_tap_signs_up_once(visit, mailoutbox):
    page = visit(None, "/accounts/signup/", PHONE)
    page.get_by_label("Username").fill("Zoë")
    page.get_by_label("Email").fill("zoe@example.com")
    page.get_by_label("Date of birth").fill("1990-05-17")
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    double_tap(page, "Sign Up")
    expect(page.get_by_text("We have sent an email to zoe@example.com.")).to_be_visible()
    assert (User.objects.count(), len(mailoutbox)) == (1, 1)
    assert_accessible(page)


def test_new_staff_enrol_outside_demo_mode_and_then_need_a_code(visit, cast, settings):
    settings.CASINO_LOCAL = False
    manager = cast.manager
    page = visit(None, "/admin/", PHONE)
    sign_in(page, "manager")
    expect(page.get_by_text("Staff must set up an authenticator app")).to_be_visible()
    give_password(page)
    expect(page.locator(".login img")).to_be_visible()
    page.get_by_label("Authenticator code").fill(
        code(page.get_by_label("Authenticator secret").input_value())
    )
    double_tap(page, "Activate")
    recovery_codes = page.locator("textarea").input_value().split()
    assert len(recovery_codes) == 10
    assert two_factor.app_of(manager)

    page = visit(None, "/admin/baccarat/", PHONE)
    sign_in(page, "manager")
    expect(page.get_by_text("enter one of your recovery codes")).to_be_visible()
    page.get_by_label("Code").fill(recovery_codes[0])
    double_tap(page, "Sign In")
    expect(page).to_have_url(re.compile(r"\d/admin/baccarat/$"))


def test_make_token_keeps_its_secret_through_a_double_tap(visit, cast):
    page = visit(cast.player, "/account/tokens/")
    page.get_by_label("Name of a new token").fill("First")
    button(page, "Make token").click()
    give_password(page)
    page.get_by_label("Name of a new token").fill("Second")
    double_tap(page, "Make token")
    expect(page.locator(".new-token code")).to_contain_text(
        tokens.of(cast.player).get(name="Second").token_key
    )


def test_the_wallet_keeps_what_was_typed(visit, cast, size):
    page = visit(cast.player, "/wallet/", size)
    page.get_by_label("From").fill("2020-01-02")
    page.get_by_label("To", exact=True).fill("2020-03-04")
    with page.expect_download() as download:
        button(page, "Download CSV").click()
    assert re.search("2020-01-02.*2020-03-04", download.value.suggested_filename)

    page.get_by_label("Amount to withdraw").fill("5000")
    button(page, "Withdraw").click()
    expect(page.get_by_text("That needs $5,000.00")).to_be_visible()
    expect(page.get_by_label("Amount to withdraw")).to_have_value("5000")

    page.context.clear_cookies(name="sessionid")
    button(page, "Withdraw").click()
    sign_in(page, cast.player.username)
    expect(page.get_by_role("heading", name="Wallet")).to_be_visible()
    expect(page.get_by_text("nothing was sent")).to_be_visible()


def test_a_due_reality_check_is_acknowledged_where_it_blocks_a_change(visit, cast, clock, size):
    clock.set(days.start_of(date(2040, 3, 5)) + timedelta(hours=1))
    playtime.choose_check(cast.player, 1)
    play(cast.player, cast.signature, banker="10")
    clock.advance(timedelta(minutes=2))
    page = visit(cast.player, "/account/reality-check/", size)
    expect(page.get_by_role("form", name="Your reality check is due")).to_contain_text(
        "2 minutes and staked $10.00"
    )
    assert_accessible(page)
    button(page, "Acknowledge").click()
    page.get_by_label("30 minutes").check()
    button(page, "Save").click()
    expect(page.get_by_text("comes every 30 minutes")).to_be_visible()
    assert Wallet.objects.get(pk=cast.player.pk).check_minutes == 30
