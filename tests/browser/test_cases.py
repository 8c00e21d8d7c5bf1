from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.looks import assert_accessible, assert_in_view_and_apart
from tests.browser.table import button
from tests.support.alerts import raise_alert


def test_an_officer_works_a_case_from_the_dashboard(cast, visit):
    raise_alert("structuring", cast.player)
    page = visit(cast.compliance, "/admin/")
    page.get_by_role("link", name="Structuring: player1").click()
    button(page, "Take this case").click()
    page.get_by_label("Note", exact=True).fill("Asked for the source of funds.")
    button(page, "Add note").click()
    expect(page.locator(".case-log")).to_contain_text("Asked for the source of funds.")
    page.wait_for_load_state()
    assert page.evaluate("Chart.getChart(document.querySelector('canvas')).data.datasets[0].data") == [
        9500,
        None,
    ]
    assert_accessible(page)
    page.get_by_role("link", name="Decide").click()
    page.get_by_label("Decision").select_option("cleared")
    page.get_by_label("Reason").fill("Sale of a car")
    button(page, "Decide").click()
    expect(page.locator(".case-decision")).to_contain_text("No cause for concern. Sale of a car")


def test_a_dealer_signs_on_and_the_floor_sees_it(cast, visit):
    console = visit(cast.dealer, f"/tables/{cast.studio.slug}/console/", PHONE)
    console.locator("#sign-on").click()
    console.locator("#sign-on-submit").click()
    expect(console.locator("#sign-on")).to_have_accessible_name("Dealer: dealer")
    assert_in_view_and_apart(console, ".console-bar > *")
    expect(visit(cast.manager, "/admin/").locator(".dealer")).to_contain_text("dealer since")
    button(console, "Dealer: dealer").click()
    button(console, "Sign off").click()
    expect(console.locator("#sign-on")).to_have_accessible_name("Sign on")
