"""The account pages in Chinese, and the house's own face."""

import re

import pytest
from playwright.sync_api import expect

from accounts import cashier
from accounts.branding import brand
from accounts.models import TermsAcceptance
from accounts.protection import limits, playtime
from tests.accounts.identity.login.support import code
from tests.browser.conftest import DESKTOP, PHONE
from tests.browser.looks import assert_accessible, assert_in_view_and_apart, assert_no_english
from tests.support.branding import dress, picture
from tests.support.cast import PASSWORD, play

NAMES = ("Lotus Palace", "player1", "Signature", "zoe@example.com", "zoe")
HEADER = ".site-header :is(a, button)"


@pytest.fixture(autouse=True)
def _forget_the_branding(monkeypatch):
    monkeypatch.setattr(brand, "_last_read", None)


@pytest.fixture(
    params=[("zh-CN", PHONE), ("zh-TW", DESKTOP)], ids=["simplified-phone", "traditional-desktop"]
)
def chinese(request, visit, cast):
    dress(cast.admin)
    locale, size = request.param
    return lambda user, path: visit(user, path, size, locale=locale)


def check(page, *, with_axe=False):
    """Axe is slow, so it is kept for one page of each layout."""
    assert_no_english(page, *NAMES)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    if with_axe:
        assert_accessible(page)


def send(page, **fields):
    for name, value in fields.items():
        page.locator(f"main [name={name}]").fill(value)
    with page.expect_navigation():
        page.locator("main form .button").first.click()


@pytest.mark.parametrize("chinese", [("zh-CN", PHONE)], ids=["simplified-phone"], indirect=True)
def test_from_sign_up_to_two_factor_login_in_chinese(chinese, mailoutbox):
    """One script is enough, since tests/languages/test_library_text.py reads these pages' text in both."""
    page = chinese(None, "/accounts/signup/")
    person = {"username": "zoe", "email": "zoe@example.com", "date_of_birth": "1990-05-17"}
    # The browser asks for the tick, since a form that comes back has lost its passwords.
    assert page.get_by_role("checkbox").evaluate("box => box.validity.valueMissing")
    page.get_by_role("checkbox").check()
    send(page, **person, password1="123456", password2="654321")
    expect(page.locator(".errorlist")).to_have_count(1)
    check(page, with_axe=True)
    send(page, password1=PASSWORD, password2=PASSWORD)
    check(page)
    page.goto(re.search(r"http://\S+/confirm-email/\S+", mailoutbox[0].body)[0])
    check(page)
    send(page)
    assert TermsAcceptance.objects.get().terms_id == 1

    page.goto("/accounts/reauthenticate/?next=/accounts/2fa/totp/activate/")
    check(page)
    send(page, password=PASSWORD)
    check(page)
    send(page, code=code(page.locator("#authenticator_secret").input_value()))
    for path in ("2fa", "2fa/recovery-codes", "2fa/totp/deactivate", "email", "password/change", "logout"):
        page.goto(f"/accounts/{path}/")
        check(page)
    send(page)
    page.goto("/accounts/login/")
    send(page, login="zoe", password=PASSWORD)
    send(page, code="0")
    expect(page.locator(".errorlist")).to_be_visible()
    check(page)


def test_the_account_pages_in_chinese(chinese, cast):
    player = cast.player
    play(player, cast.signature, banker="10")
    limits.choose(player, {"daily_loss": 50_00, "daily_minutes": 60})
    limits.choose(player, {"daily_loss": 90_00})
    playtime.choose_check(player, 30)
    cashier.cancel_withdrawal(player, cashier.request_withdrawal(player, 5_00).pk)
    page = chinese(player, "/wallet/")
    send(page, amount="20")
    check(page, with_axe=True)
    for path in ("/account/", "/account/limits/"):
        page.goto(path)
        check(page, with_axe=True)
    for path in ("/terms/", "/account/reality-check/", "/account/tokens/", "/account/break/confirm/?days=7"):
        page.goto(path)
        check(page)
    page.get_by_role("checkbox").check()
    send(page)
    expect(page.locator(".notice.success")).to_be_visible()
    check(page)


def test_the_picker_is_within_a_fingers_reach(visit, cast):
    page = visit(cast.player, "/account/limits/", PHONE)
    assert_in_view_and_apart(page, f"{HEADER}, .header-balance")
    page.get_by_role("button", name="Language").click()
    sizes = page.locator(HEADER).evaluate_all(
        "all => all.flatMap(one => [one.offsetWidth, one.offsetHeight])"
    )
    assert min(sizes) >= 44
    page.get_by_role("button", name="繁體中文").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("限額")
    assert "PingFang TC" in page.evaluate("getComputedStyle(document.querySelector('h1')).fontFamily")


def test_an_uploaded_logo_reaches_the_header_and_the_manifest(visit, cast):
    page = visit(cast.admin, "/admin/accounts/brand/1/logo/")
    upload, save = page.get_by_label("Logo", exact=True), page.get_by_role("button", name="Change logo")
    page.get_by_label("Reason").fill("New look")
    upload.set_input_files({"name": "big.png", "mimeType": "image/png", "buffer": bytes(300_000)})
    save.click()
    assert upload.evaluate("field => field.validationMessage") == "This may have at most 240 kB."
    upload.set_input_files({"name": "logo.png", "mimeType": "image/png", "buffer": picture()})
    save.click()
    expect(page.get_by_text("The new logo is in force.")).to_be_visible()

    page.goto("/terms/")
    assert page.locator(".brand img").evaluate("image => image.naturalWidth") == 120
    found = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert found["errors"] == []
    assert f"/house/{brand.current().logo}/maskable-512.png" in found["data"]


def test_terms_too_long_to_send_stay_in_the_form(visit, cast):
    page = visit(cast.admin, "/admin/accounts/brand/1/terms/")
    texts, publish = page.locator("textarea"), page.get_by_role("button", name="Publish terms")
    page.get_by_label("Reason").fill("Opening")

    def fill(*values):
        texts.evaluate_all("(all, values) => all.forEach((each, n) => (each.value = values[n]))", values)

    def objections():
        publish.click()
        return texts.evaluate_all("all => all.map(each => each.validationMessage)")

    longest = "Play fair. " * 6818
    fill("Fair.", longest + "Pay up.", "")
    assert objections() == ["", "This may have at most 75 kB.", ""]
    # Each is within its own limit, but a line break is sent as two bytes.
    fill(longest, "\n" * 40_000 + longest[40_001:], longest[1:])
    assert objections() == ["All the languages together may have at most 250 kB.", "", ""]
    fill(longest, longest, longest)
    publish.click()
    expect(page.get_by_text("Version 1 of the terms is in force.")).to_be_visible()
