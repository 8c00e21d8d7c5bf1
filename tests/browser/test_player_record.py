"""A player's record, from their invitation to its erasure."""

import json

from playwright.sync_api import expect

from accounts.mail import sending
from accounts.models import User
from tests.browser.conftest import PHONE
from tests.browser.looks import assert_accessible
from tests.support.records import invitation_in, page_of


def fill(page, button, fields):
    page.get_by_role("link", name=button).click()
    for label, value in fields.items():
        control = page.get_by_label(label, exact=True)
        control.select_option(**value) if isinstance(value, dict) else control.fill(value)
    page.get_by_role("button", name=button).click()


def test_a_player_is_invited_verified_exported_and_erased(cast, visit, mailoutbox):
    guest = User.objects.create_user("guest", "guest@example.com")
    page = visit(cast.admin, page_of(guest))
    fill(page, "Send invitation", {})
    expect(page.get_by_text("An invitation is on its way")).to_be_visible()
    sending.send_due()
    phone = visit(None, invitation_in(mailoutbox[0]), PHONE)
    for label in ("Password", "Password (again)"):
        phone.get_by_label(label, exact=True).fill("seven tall ships")
    phone.get_by_role("button", name="Save password").click()
    expect(phone.get_by_text("Sign in as guest")).to_be_visible()

    document = {"Document kind": {"label": "Passport"}, "Document number": "LX9072ZQ5"}
    fill(page, "Edit details", {"Legal name": "Mei Quaxford", "Birth date": "1981-03-29", **document})
    fill(page, "Set verification", {"Verification": {"label": "Verified"}})
    fill(page, "Add note", {"Note": "Prefers oolong"})
    expect(page.get_by_role("region", name="Identity")).to_contain_text("Verified")
    expect(page.get_by_role("region", name="Notes")).to_contain_text("Prefers oolong")
    assert_accessible(page)

    with page.expect_download() as download:
        fill(page, "Export data", {})
    assert json.loads(download.value.path().read_text())["account"]["legal_name"] == "Mei Quaxford"
    page.get_by_role("link", name="Cancel").click()
    fill(page, "Close account", {"Reason": "Asked"})
    fill(page, "Erase personal details", {"Reason": "Asked", "Type the player's username": "guest"})
    expect(page.get_by_text("details were erased on")).to_be_visible()
    expect(page.locator("body")).not_to_contain_text("Quaxford")
