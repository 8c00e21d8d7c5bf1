"""Finance reads a day's seal, and sees a change to that day named."""

from playwright.sync_api import expect

from casino.books import runs
from tests.browser.looks import assert_accessible
from tests.casino.books.history import tamper
from tests.casino.seals.support import FIRST, begin, chain, next_day


def test_a_seal_is_shown_and_a_broken_one_is_named(cast, visit, clock, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    begin(cast, clock)
    next_day(clock)
    page = visit(cast.finance, f"/admin/accounts/closedday/{FIRST}/change/")
    expect(page.locator("#seal")).to_contain_text(chain()[0].digest)
    expect(page.locator("#seal")).to_contain_text("As the day closed")
    assert_accessible(page)

    tamper("DELETE FROM accounts_auditevent WHERE action = 'deposit_done'")
    page.goto("/admin/accounts/reconciliation/add/")
    page.get_by_role("button", name="Reconcile").click()
    expect(page.get_by_text("The result will appear here")).to_be_visible()
    runs.run_next()
    page.reload()
    expect(page.locator("#findings")).to_contain_text(f"Day {FIRST}: its audit events have changed")
