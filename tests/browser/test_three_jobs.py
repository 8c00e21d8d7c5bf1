"""What a newcomer does in five minutes, against `casino up` with its own database and worker."""

import csv
import re
from decimal import Decimal

from playwright.sync_api import expect

from tests.browser.table import button, chip, expect_rounds, result, spot
from tests.support.stack import Stack
from tests.support.static_files import furnish


def signed_in(browser, stack, username, path):
    page = browser.new_page(base_url=stack.url)
    page.goto(path)
    page.get_by_label("Username").fill(username)
    page.locator("[type=password]").fill(stack.password)
    page.keyboard.press("Enter")
    page.wait_for_url(stack.url + path)
    return page


def test_configure_play_and_export(browser):
    stack = Stack()
    furnish(stack.home)
    with stack:
        manager = signed_in(browser, stack, "manager", "/admin/baccarat/table/")
        manager.get_by_role("link", name="Signature").click()
        manager.wait_for_url("**/change/")  # And for its scripts, which would miss earlier typing.
        manager.locator("[name=tie_odds]").fill("9")
        expect(manager.locator("#rtp-tie")).to_contain_text("95.1560")
        manager.locator("[name=_save]").click()
        manager.wait_for_url("**/admin/baccarat/table/")

        player = signed_in(browser, stack, "player1", "/tables/signature/")
        expect(spot(player, "tie")).to_contain_text("9 to 1")
        chip(player, 25).click()
        spot(player, "banker").click()
        spot(player, "tie").click()
        button(player, "Deal").dblclick()
        expect(result(player)).to_be_visible()
        expect_rounds(player, 1)
        balance = Decimal(re.sub("[$,]", "", player.locator("#balance").inner_text()))
        assert balance - 10000 in (Decimal("-1.25"), -50, 225)

        finance = signed_in(browser, stack, "finance", "/admin/reports/report/add/")
        finance.get_by_label("Player").fill("player1")
        finance.get_by_label("Format").select_option("csv")
        finance.get_by_role("button", name="Make report").click()
        with finance.expect_download(timeout=90_000) as download:
            finance.get_by_role("link", name="Download CSV").click(timeout=90_000)
        [row] = csv.DictReader(download.value.path().read_text().splitlines())
        assert (row["table"], row["rounds"], row["staked"]) == ("signature", "1", "50.00")
        assert Decimal(row["house_win"]) == 10000 - balance
        stack.run("reconcile")
        for page in (manager, player, finance):
            page.close()
