"""Which chip is ready when a player sits down, and the chip whose amount they type."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from baccarat.models import Bet
from baccarat.play import preferences
from baccarat.tables import paytable
from baccarat.terms import Limits, Terms
from tests.browser.conftest import PHONE
from tests.browser.looks import assert_accessible
from tests.browser.table import button, chip, result, sit, spot


@pytest.fixture
def salon(cast):
    """Its side bets take smaller chips than Player and Banker do."""
    terms = Terms.preset("no-commission")
    high = dict.fromkeys(("player", "banker"), Limits(500_00, 100_000_00))
    return cast.new_table("salon", replace(terms, limits={**terms.limits, **high}))


def ready(page):
    return page.locator('.rack [aria-pressed="true"]')


def type_amount(page, text):
    page.locator("#own-chip-amount").fill(text)
    page.keyboard.press("Enter")


def test_a_chip_chosen_elsewhere_gives_way_to_one_that_the_main_bets_take(cast, visit, salon):
    assert paytable.chips_of(salon)[0] < 500_00
    preferences.store(cast.player, {"chip": "0"})
    page = sit(visit, cast.player, salon)
    expect(ready(page)).to_have_accessible_name("Chip size $500")
    spot(page, "banker").click()
    button(page, "Deal").click()
    expect(result(page)).to_contain_text("Banker $500.00")


def test_the_ready_chip_is_never_more_than_the_player_chose_or_has(cast, visit, salon):
    player = cast.new_player("regular", funds="5000.00")
    assert paytable.chips_of(salon)[4:] == [5_000_00, 10_000_00]
    preferences.store(player, {"chip": "5"})
    page = sit(visit, player, salon)
    expect(ready(page)).to_have_accessible_name("Chip size $500")

    page.goto(cast.signature.get_absolute_url())
    expect(ready(page)).to_have_accessible_name("Chip size $1,000")
    chip(page, 500).click()
    expect(ready(page)).to_have_attribute("data-chip", "4")
    page.goto(salon.get_absolute_url())
    expect(ready(page)).to_have_accessible_name("Chip size $500")


def test_a_typed_chip_is_checked_played_and_remembered_for_its_table(cast, visit, salon):
    page = sit(visit, cast.player, cast.signature, PHONE, has_touch=True)
    button(page, "Custom chip").tap()
    for text, error in [
        ("lots", "Type an amount in figures, such as 1.00."),
        ("0.50", "The smallest bet at this table is $1."),
        ("5,001", "The largest bet at this table is $5,000."),
    ]:
        type_amount(page, text)
        expect(page.locator("#own-chip-error")).to_have_text(error)
        expect(page.get_by_role("textbox", name="Amount")).to_have_value(text)
    assert_accessible(page)
    type_amount(page, "\N{FULLWIDTH DIGIT EIGHT}" * 2)
    spot(page, "player").tap()
    button(page, "Deal").tap()
    expect(result(page)).to_be_visible()
    assert Bet.objects.get().stake == 88_00

    page.reload()
    expect(ready(page)).to_have_accessible_name("Custom chip $88")
    chip(page, 5).tap()
    page.keyboard.press("7")
    expect(ready(page)).to_have_text("88")
    page.keyboard.press("7")
    expect(page.get_by_role("textbox", name="Amount")).to_have_value("88")

    page.goto(salon.get_absolute_url())
    expect(ready(page)).to_have_accessible_name("Chip size $500")
    expect(button(page, "Custom chip")).to_be_visible()
