"""The help, the history, replays and the verifier, in both Chinese scripts."""

import re

import pytest
from playwright.sync_api import expect

from baccarat.betting import sessions
from baccarat.engine.spots import SPOTS
from baccarat.terms import Terms
from tests.browser.conftest import DESKTOP, PHONE
from tests.browser.looks import assert_accessible, assert_no_english
from tests.browser.table import sit
from tests.support.cast import play

NAMES = {"zh-hans": "贵宾厅", "zh-hant": "貴賓廳"}


def assert_reads_well(page):
    assert_no_english(page, "player1")
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


@pytest.mark.parametrize(
    ("locale", "language", "size", "odds", "verified"),
    [("zh-CN", "zh-hans", PHONE, "1赔8", "验证通过"), ("zh-TW", "zh-hant", DESKTOP, "1賠8", "驗證通過")],
    ids=["simplified phone", "traditional desktop"],
)
def test_a_player_reads_the_rules_and_checks_a_round(cast, visit, locale, language, size, odds, verified):
    table = cast.new_table("salon", Terms.preset("seven-push", tuple(SPOTS)), names=NAMES)
    round = play(cast.player, table, banker="25", tie="5", player_pair="5").round
    page = sit(visit, cast.player, table, size, locale=locale, has_touch=size is PHONE)
    page.locator("#result").get_by_role("button").click()
    page.locator("[data-opens=information]").click()
    information = page.locator("#information")
    expect(information.locator(".paytable")).to_contain_text(odds)
    expect(information.locator(".round-line")).to_contain_text(NAMES[language])
    information.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
    expect(information.locator(".keys")).to_be_visible(visible=size is DESKTOP)
    assert_reads_well(page)
    page.keyboard.press("Escape")
    page.locator("[data-opens=fairness]").click()
    expect(page.locator("#shoe-facts")).to_contain_text(round.shoe.commitment)
    assert_reads_well(page)

    sessions.leave(cast.player, table)
    page.goto("/history/?table=salon")
    expect(page.locator("[name=table] :checked")).to_have_text(NAMES[language])
    expect(page.locator(".round-line time")).to_contain_text(re.compile(r"\d+年\d+月\d+日"))
    assert_reads_well(page)
    page.locator(".round-name a").click()
    expect(page.locator("#announcer")).not_to_be_empty()
    assert_reads_well(page)
    page.goto("/shoes/")
    assert_reads_well(page)
    page.goto(f"/shoes/{round.shoe_id}/")
    expect(page.locator("#verdict")).to_contain_text(verified)
    assert_reads_well(page)

    def falsify(route):
        text = route.fetch().text()
        route.fulfill(
            body=text.replace(f'"winner": "{round.winner}"', '"winner": null'), content_type="text/html"
        )

    page.route(page.url, falsify)
    page.reload()
    expect(page.locator("#checked-rounds .problem")).to_be_visible()
    assert_no_english(page, "player1")
