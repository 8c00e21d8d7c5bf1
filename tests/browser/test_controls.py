import gzip
import re

import pytest
from playwright.sync_api import expect

from accounts.models import User
from baccarat.models import Bet, Round
from baccarat.play import preferences
from tests.browser.looks import assert_accessible
from tests.browser.table import (
    assert_fits_every_screen,
    board,
    button,
    chip,
    result,
    sit,
    spot,
)
from tests.support.cast import play, shuffling
from tests.support.stack import wait_until


def staked(page):
    return page.locator("#total-bet")


def test_every_betting_control(cast, visit, size):
    with shuffling(lambda coup: coup.score.winner == "banker", cast.signature):
        page = sit(visit, cast.player, cast.signature, size)
        requests = []
        page.on("request", lambda request: "/play/" in request.url and requests.append(request.url))
        chip(page, 5).click()
        for key in ("banker", "banker", "tie"):
            spot(page, key).click()
        for name, total in [("Undo", 10), ("Double", 20), ("Undo", 10), ("Clear bet", 0)]:
            button(page, name).click()
            expect(staked(page)).to_have_text(f"${total}.00")
        assert not requests

        spot(page, "banker").click()
        spot(page, "player").click()
        button(page, "Deal").click()
        expect(result(page).get_by_role("row")).to_have_text(
            ["Banker $5.00WIN+$4.75after $0.25 commission", "Player $5.00NO WIN−$5.00"]
        )
        expect(result(page)).to_contain_text("Net−$0.25")
        expect(result(page)).not_to_have_class(re.compile("celebrate"))
        expect(page.locator("#balance")).to_have_text("$999.75")

        button(page, "Clear table").click()
        expect(page.locator(".card, .pile")).to_have_count(0)
        expect(result(page)).to_be_hidden()
        button(page, "Rebet").click()
        expect(staked(page)).to_have_text("$10.00")
        button(page, "Clear bet").click()
        button(page, "Rebet and deal").dblclick(delay=150)
        expect(page.locator("#balance")).to_have_text("$999.50")
    assert Round.objects.count() == 2


def test_by_keyboard_alone(cast, visit):
    with shuffling(lambda coup: coup.score.winner == "player", cast.signature):
        page = sit(visit, cast.player, cast.signature)
        for key, total in [("3", 0), ("b", 25), ("e", 50), ("u", 25), ("x", 50), ("c", 0)]:
            page.keyboard.press(key)
            expect(staked(page)).to_have_text(f"${total}.00")
        while not spot(page, "player").evaluate("spot => spot === document.activeElement"):
            page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        page.keyboard.press("d")
        expect(page.locator("#announcer")).to_contain_text("Player: win. Net +$25.00. Balance $1,025.00.")
        expect(result(page)).to_have_class(re.compile("celebrate"))
        expect(spot(page, "player")).to_be_focused()
        page.keyboard.press("a")
        expect(page.locator("#balance")).to_have_text("$1,050.00")
    page.keyboard.press("w")
    expect(page.locator(".card")).to_have_count(0)
    page.keyboard.press("r")
    expect(staked(page)).to_have_text("$25.00")
    for key, name in {"i": "Information", "s": "Sound", "o": "Options", "t": "Statistics"}.items():
        page.keyboard.press(key)
        expect(page.get_by_role("dialog", name=name)).to_be_visible()
        page.keyboard.press("Escape")


def test_every_option_applies_and_follows_the_player(cast, visit, size):
    page = sit(visit, cast.player, cast.signature, size, animations="on")
    cloth = "getComputedStyle(document.querySelector('.felt')).backgroundColor"
    button(page, "Options").click()
    colours = set()
    for colour in preferences.CHOICES["felt"].values:
        page.get_by_role("radio", name=colour.title(), exact=True).check()
        colours.add(page.evaluate(cloth))
    assert len(colours) == 5
    page.get_by_label("Turbo").check()
    page.get_by_label("Animations").uncheck()
    assert button(page, "Deal").bounding_box()["x"] > chip(page, 1).bounding_box()["x"]
    page.get_by_label("Left-handed").check()
    assert button(page, "Deal").bounding_box()["x"] < chip(page, 1).bounding_box()["x"]
    button(page, "Close").click()
    button(page, "Statistics").click()
    for view, name in {"History": "History", "Summary": "Bead Plate", "Roads": "Main Road"}.items():
        expect(board(page, name)).to_be_visible()
        page.get_by_role("checkbox", name=view).uncheck()
        expect(board(page, name)).to_be_hidden()
    wait_until(lambda: User.objects.get(pk=cast.player.pk).preferences.get("roads") == "off")

    elsewhere = visit(cast.player, cast.signature.get_absolute_url(), size)
    assert elsewhere.evaluate("({...document.body.dataset})") == page.evaluate("({...document.body.dataset})")
    assert elsewhere.evaluate(cloth) == page.evaluate(cloth)


def test_nothing_gives_the_result_away_before_the_last_card(cast, visit):
    with shuffling(lambda coup: len(coup.cards) == 6 and coup.score.winner == "player", cast.signature):
        preferences.store(cast.player, {"speed": "turbo", "rules-line": "on"})
        page = sit(visit, cast.player, cast.signature, animations="on", reduced_motion="reduce")
    page.evaluate("""() => {
        window.seen = [];
        const text = (selector) => document.querySelector(selector).textContent;
        document.addEventListener("cue", ({ detail }) => detail.name === "turned" && seen.push([
            detail.card, text("#balance"), text(".tallies dd:last-child"), text(".verdict"),
            document.getAnimations().length, text(".note"), text("#session-net"),
        ]));
    }""")
    spot(page, "player").click()
    button(page, "Deal").click()
    expect(page.locator("#balance")).to_have_text("$1,001.00")
    seen = page.evaluate("seen")
    assert [step[:5] for step in seen] == [
        [card, "$999.00", "0", "", 0] for card in Round.objects.get().coup.cards
    ]
    assert {step[6] for step in seen} == {"$0.00"}
    expect(page.locator("#session-net")).to_have_text("+$1.00")
    assert seen[3][5].endswith("as on any total from 0 to 5.")
    assert seen[4][5].startswith("Banker draws on")


def test_a_refusal_stands_beside_its_spot_and_leaves_the_chips(cast, visit, size):
    page = sit(visit, cast.player, cast.signature, size)
    chip(page, 500).click()
    spot(page, "tie").click(click_count=2)
    expect(spot(page, "tie")).to_have_accessible_description("The maximum on Tie is $500.00.")
    with shuffling(lambda coup: coup.score.winner == "banker", cast.super_six):
        play(cast.player, cast.super_six, player="900")
    button(page, "Deal").click()
    expect(page.locator("#refusal")).to_have_text("That needs $500.00, and the balance is $100.00.")
    expect(page.locator("#balance")).to_have_text("$100.00")
    expect(spot(page, "tie")).to_contain_text("$500")
    assert Bet.objects.count() == 1


def test_the_table_fits_and_is_accessible(cast, visit):
    with shuffling(lambda coup: len(coup.cards) == 6, cast.super_six):
        play(cast.player, cast.super_six, banker="55", tie="5", player_pair="5")
    page = sit(visit, cast.player, cast.super_six)
    assert_accessible(page)
    assert_fits_every_screen(page)
    for name in ("Information", "Options", "Sound"):
        button(page, name).click()
        assert_accessible(page)
        button(page, "Close").click()
    page.goto("/")
    assert_accessible(page)


@pytest.mark.parametrize(
    ("table", "locale"), [("super_six", "en-US"), ("studio", "zh-CN"), ("main_floor", "zh-TW")]
)
def test_the_page_is_light_and_keeps_to_its_origin(cast, visit, site, table, locale):
    page = visit(cast.player, "/healthz", locale=locale)
    responses = []
    page.on("response", lambda response: responses.append(response))
    answer = page.goto(getattr(cast, table).get_absolute_url())
    expect(page.locator("#felt")).to_have_attribute("aria-busy", "false")
    assert "unsafe" not in answer.headers["content-security-policy"]
    assert all(response.url.startswith(site) and response.ok for response in responses)
    files = [response for response in responses if "/events/" not in response.url]  # A stream has no end.
    assert sum(len(gzip.compress(response.body())) for response in files) < 150_000
