from playwright.sync_api import expect

from accounts.models import Approval
from casino import books
from tests.browser.conftest import PHONE
from tests.browser.looks import assert_accessible, assert_in_view_and_apart
from tests.browser.table import button, chip, expect_rounds, sit, spot
from tests.support.admin import office, submit
from tests.support.cast import balance

TABLET = {"width": 1024, "height": 768}


def expect_cards(page, cards):
    """Player's, then Banker's."""
    shown = page.locator("#hands [data-card]")
    expect(shown).to_have_count(len(cards.split()))
    assert shown.evaluate_all("cards => cards.map(card => card.dataset.card).join(' ')") == cards


def bet_on_player(seat, console):
    chip(seat, 5).click()
    spot(seat, "player").click()
    button(seat, "Confirm").click()
    expect(console.locator('[data-staked="player"]')).to_contain_text("$5.00")
    button(console, "Close betting").click()


def test_a_dealer_runs_a_round_and_then_has_a_misdeal_voided(cast, visit):
    seat = sit(visit, cast.player, cast.studio)
    console = visit(cast.dealer, "/tables/studio/console/", TABLET)
    prompt = console.locator(".prompt")
    button(console, "Record burn").click()
    button(console, "3").click()
    button(console, "Hearts").click()
    expect(prompt).to_contain_text("3 of hearts: burn 3 more")
    bet_on_player(seat, console)

    # A scanner does not wait for answers, nor for the focus. The cards after a misread must not move up.
    console.keyboard.type("2S\n10d\n1x\n3h\n")
    expect(console.locator("#refusal")).to_contain_text("'1x' is not a card")
    expect(console.locator("#refusal")).to_contain_text("Also not entered: 3h")
    expect_cards(console, "2s Td")
    console.keyboard.press("Escape")
    console.keyboard.type("3h\n4c\n9c\n")
    expect(prompt).to_contain_text("The round is complete")
    expect_cards(seat, "2s 3h 9c Td 4c")
    console.keyboard.press("Control+z")
    expect(prompt).to_contain_text("Player's third card")
    console.reload()
    button(console, "4").click()
    button(console, "Clubs").click()
    expect(prompt).to_contain_text("Banker draws next")
    assert_accessible(console)
    assert_in_view_and_apart(console, ".entry button, .tools button, .prompt, .hand, .stakes")
    console.set_viewport_size(PHONE)
    # The cards slide to their new places.
    console.evaluate("Promise.allSettled(document.getAnimations().map(animation => animation.finished))")
    assert_in_view_and_apart(console, ".entry button, .prompt, .hand, .note, .stakes")
    console.keyboard.type("1x\n3h\n")
    expect(console.locator("#refusal")).to_contain_text("Also not entered: 3h")
    assert_in_view_and_apart(console, ".entry button, .prompt, .hand, .note, #refusal")
    console.keyboard.press("Escape")
    console.keyboard.type("As\n")
    expect(prompt).to_contain_text("Player wins, 9 over 5")
    button(console, "Confirm").click()
    expect(seat.locator("#balance")).to_have_text("$1,005.00")
    expect_cards(seat, "2s 3h 4c Td 4c As")
    expect_rounds(seat, 1)

    bet_on_player(seat, console)
    console.keyboard.type("Ks\n")
    button(console, "Ask for a void").click()
    console.get_by_label("Reason").fill("Two cards came out together")
    button(console, "Send request").click()
    expect(console.locator("#void-waiting")).to_contain_text("Two cards came out together")
    expect(seat.locator("#balance")).to_have_text("$1,000.00")
    submit(office(cast.manager), f"/admin/accounts/approval/{Approval.objects.get().pk}/approve/")
    expect(prompt).to_contain_text("Betting is open")
    expect(console.locator("#void-waiting")).to_be_hidden()
    expect(seat.locator("#balance")).to_have_text("$1,005.00")
    assert balance(cast.player) == "1005.00"
    assert books.reconcile() == []
