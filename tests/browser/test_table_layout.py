"""The whole table on one screen, at every size and in every language."""

import pytest
from playwright.sync_api import expect

from baccarat.engine.spots import SPOTS
from baccarat.play import dealer, preferences
from baccarat.terms import Terms
from tests.browser.conftest import DESKTOP, PHONE, SIDEWAYS
from tests.browser.looks import assert_accessible, assert_in_view_and_apart, assert_no_english
from tests.browser.table import ALWAYS, assert_fit_a_finger, assert_fits_every_screen, button, chip, sit, spot
from tests.support import floor
from tests.support.cast import play, shuffling

EVERY_BET = Terms.preset("seven-push", tuple(SPOTS))
STAKES = dict.fromkeys(list(SPOTS)[::2], "25")


@pytest.mark.parametrize("locale", ["en-US", "zh-CN", "zh-TW"])
def test_every_kind_of_table_fits_with_every_bet(cast, visit, locale):
    private = cast.new_table("salon", EVERY_BET)
    shared = cast.new_table("hall", EVERY_BET, mode="shared", betting_seconds=300)
    dealt = cast.new_table("studio", EVERY_BET, mode="dealer")
    dealer.start_shoe(cast.dealer, dealt.pk)
    with shuffling(lambda coup: len(coup.cards) == 6 and coup.score.winner == "tie", private):
        play(cast.player, private, **STAKES)
    for table, size in [(private, PHONE), (shared, SIDEWAYS), (dealt, DESKTOP)]:
        if not table.is_private:
            floor.bet(cast.player, table, **STAKES)
        page = sit(visit, cast.player, table, size, locale=locale, has_touch=size != DESKTOP)
        assert page.locator(".spot").count() == len(SPOTS)
        page.locator(".spot .pile").first.wait_for()
        expect(page.locator("#result" if table.is_private else "#phase")).to_be_visible()
        if table.is_private:
            expect(page.locator("#result .outcome").first).to_contain_class("win")
            assert_in_view_and_apart(page, "#result, #shoe")
        assert_accessible(page)
        if locale != "en-US":
            assert_no_english(page, table.name)
        assert_fits_every_screen(page)
        page.close()


def test_a_phone_shows_the_whole_result_of_four_bets(cast, visit):
    table = cast.new_table("salon", Terms.preset("commission"))
    with shuffling(lambda coup: coup.score.winner == "banker", table):
        play(cast.player, table, banker="100", tie="5", player_pair="5", banker_pair="5")
    page = sit(visit, cast.player, table, PHONE)
    expect(page.locator("#result tr")).to_have_count(4)
    assert page.locator("#result").evaluate("box => box.scrollHeight <= box.clientHeight")
    assert_in_view_and_apart(page, f"{ALWAYS}, #result :is(h2, .result-net, tr)")


def test_left_handed_play_mirrors_a_phone_on_its_side(cast, visit):
    preferences.store(cast.player, {"hand": "left-handed"})
    page = sit(visit, cast.player, cast.studio, SIDEWAYS)
    order = [button(page, "Confirm"), spot(page, "tie"), spot(page, "banker"), page.locator(".statistics")]
    lefts = [part.bounding_box()["x"] for part in order]
    assert lefts == sorted(lefts)
    assert_fits_every_screen(page)


def test_a_refusal_hides_nothing_that_a_bet_needs(cast, visit):
    page = sit(visit, cast.player, cast.studio)
    chip(page, 500).click()
    spot(page, "tie").click(click_count=2)
    expect(page.locator("#refusal")).to_be_visible()
    for size in (DESKTOP, PHONE, SIDEWAYS):
        page.set_viewport_size(size)
        assert_in_view_and_apart(page, ALWAYS.replace(".hand", "#refusal"))


def test_hints_and_panels_suit_the_device(cast, visit):
    page = sit(visit, cast.player, cast.signature)
    expect(button(page, "Undo")).to_have_attribute("title", "Undo (U)")
    button(page, "Information").click()
    expect(page.locator("summary", has_text="Keyboard")).to_be_visible()

    page = sit(visit, cast.player, cast.signature, PHONE, has_touch=True, is_mobile=True)
    expect(page.locator('[title$=")"]')).to_have_count(0)
    for name in ("Information", "Options", "Sound", "Statistics"):
        button(page, name).tap()
        expect(page.locator("summary", has_text="Keyboard")).to_be_hidden()
        assert_fit_a_finger(page, ":modal :is(button, summary, .switch, .choices label)")
        button(page, "Close").tap()


def test_options_hold_the_language_and_only_a_private_table_offers_its_squeeze(cast, visit):
    page = sit(visit, cast.player, cast.studio, PHONE)
    expect(page.get_by_label("Squeeze the cards")).to_have_count(0)
    page.goto(cast.signature.get_absolute_url())
    button(page, "Options").click()
    for label, attribute, value in [
        ("Squeeze the cards", "data-private-squeeze", "on"),
        ("Explain the drawing rules", "data-rules-line", "on"),
        ("Colour-blind", "data-marks", "colour-blind"),
    ]:
        page.locator("#options").get_by_label(label).check()
        expect(page.locator("body")).to_have_attribute(attribute, value)
    button(page, "简体中文").click()
    expect(button(page, "发牌")).to_be_visible()
