from playwright.sync_api import expect

from baccarat.models import Session
from baccarat.play import preferences
from casino.partners.launches import addresses
from tests.browser.conftest import PHONE
from tests.browser.framing import (
    add_frame,
    block_third_party_cookies,
    hear,
    other_site,
    takes_third_party_cookies,
)
from tests.browser.table import button, spot
from tests.support.cast import balance
from tests.support.partners import make_partner, make_player, transfer


def test_a_visit_in_a_frame_and_one_by_redirect(cast, site, visit):
    def launch(name, table="", language=""):
        return site + addresses.make(partner, name, table, language, f"{origin}/lobby")[1]

    with other_site() as origin:
        partner = make_partner(origins=["https://elsewhere.example", origin])
        ann, _ = make_player(partner, "ann", "100.00"), make_player(partner, "bo", "7.00")
        preferences.store(ann.user, {"animations": "off", "music": "off"})
        page = visit(cast.manager, origin, PHONE)
        block_third_party_cookies(page)

        url = launch("ann", cast.signature.slug, "en")
        frame = add_frame(page, url)
        assert not takes_third_party_cookies(frame)
        hear(page, type="casino.ready", player="ann", table="signature")
        hear(page, type="casino.balance", balance="100.00", currency="USD")
        assert "launch" not in frame.evaluate("document.referrer + location.href")
        assert frame.evaluate(
            "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
        ) == [360, 640]
        spot(frame, "tie").click()
        button(frame, "Deal").click()
        expect(frame.locator(".tallies dd").last).to_have_text("1")
        assert balance(ann.user) != "100.00"
        hear(page, type="casino.balance", balance=balance(ann.user))

        # The stream of a shared table reaches the frame, and brings news of a transfer.
        frame.evaluate("path => location.assign(path)", cast.main_floor.get_absolute_url())
        hear(page, type="casino.ready", table="main-floor")
        transfer(ann, "in", "50.00")
        hear(page, type="casino.balance", balance=balance(ann.user))
        button(frame, "Leave table").click()
        hear(page, type="casino.table_left", table="main-floor")
        hear(page, type="casino.ready", table=None)

        frame.evaluate("location.assign('/account/break/')")
        expect(frame.get_by_role("link", name="Gambling Therapy")).to_have_attribute("target", "_blank")
        assert frame.get_by_role("link", name="History").get_attribute("target") is None

        # A launch for someone else turns the first frame over to them.
        second = add_frame(page, launch("bo", language="zh-hans"))
        expect(frame.locator(".header-balance")).to_contain_text("7.00")
        second.get_by_role("link", name="返回 Acme").click()
        hear(page, type="casino.left", player="bo", reason="left", lobby_url=f"{origin}/lobby")
        expect(add_frame(page, url).get_by_role("heading")).to_have_text("This link no longer works")
        hear(page, type="casino.left", player="ann", reason="expired")

        page.goto(launch("ann", "signature"))
        page.get_by_role("link", name="Back to Acme").click()
        page.wait_for_url(f"{origin}/lobby")
        assert Session.objects.get(table=cast.signature).ending == Session.Ending.LEFT
        page.goto(site)
        expect(page.get_by_role("link", name="Back office")).to_be_visible()
