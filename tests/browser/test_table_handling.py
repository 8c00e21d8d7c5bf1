"""The felt under a thumb: what a press hits, what Undo undoes, and what fits on a phone."""

from dataclasses import replace

from playwright.sync_api import expect

from accounts.controls import approvals
from accounts.models import Approval, User
from baccarat.terms import Limits, Terms
from tests.browser.conftest import PHONE
from tests.browser.table import assert_fits_every_screen, button, result, sit, spot
from tests.support.cast import balance, play, shuffling
from tests.support.stack import wait_until


def press(page, *steps):
    for name, total in steps:
        button(page, name).click()
        expect(page.locator("#total-bet")).to_have_text(f"${total:,}.00")


def test_a_tap_on_the_result_closes_it_and_places_no_chip(cast, visit):
    play(cast.player, cast.signature, player="5")
    page = sit(visit, cast.player, cast.signature, PHONE, has_touch=True)
    result(page).get_by_role("heading").tap()
    expect(result(page)).to_be_hidden()
    expect(page.locator("#total-bet")).to_have_text("$0.00")


def test_undo_undoes_clear_bet_and_double_is_all_or_nothing(cast, visit):
    play(cast.player, cast.signature, tie="300")
    page = sit(visit, cast.player, cast.signature)
    button(page, "Double").click()
    expect(page.locator("#refusal")).to_have_text("The maximum on Tie is $500.00.")
    expect(page.locator("#total-bet")).to_have_text("$0.00")
    press(page, ("Rebet", 300), ("Clear bet", 0), ("Undo", 300), ("Undo", 0))
    expect(button(page, "Undo")).to_be_disabled()


def test_undo_brings_back_confirmed_chips_that_were_cleared(cast, visit):
    page = sit(visit, cast.player, cast.studio)
    spot(page, "player").click()
    button(page, "Confirm").click()
    expect(page.locator("#phase")).to_contain_text("Bet accepted")
    press(page, ("Clear bet", 0), ("Undo", 1))
    expect(page.locator("#phase")).to_contain_text("Confirm to place your bet")
    assert balance(cast.player) == "1000.00"


def test_a_high_rollers_table_fits_and_names_each_limit_and_the_time_zone(cast, visit):
    terms = Terms.preset("no-commission")
    high = dict.fromkeys(("player", "banker"), Limits(10**7, 10**9))
    table = cast.new_table("salon", replace(terms, limits={**terms.limits, **high}))
    player = cast.new_player("whale", funds="25000000.00")
    approvals.approve(cast.manager, Approval.objects.get().pk)
    with shuffling(lambda coup: coup.score.winner == "player", table):
        play(player, table, banker="5000000")
    page = sit(visit, player, table, PHONE, timezone_id="Asia/Kolkata", locale="en-US")
    press(page, ("Double", 10_000_000))
    expect(page.get_by_label("Limit sign").locator("p").first).to_have_text(
        "Player, Banker $100,000 – $10,000,000"
    )
    expect(page.get_by_label("Limit sign")).to_contain_text("Tie, side bets $1 – $500")
    expect(page.locator("#time-of-day")).to_contain_text("GMT+5:30")
    assert_fits_every_screen(page)


def test_options_chosen_just_before_leaving_are_kept(cast, visit):
    page = sit(visit, cast.player, cast.signature)
    # A slow link: the first choice is still on its way, and the second waits behind it.
    page.evaluate("() => { XMLHttpRequest.prototype.send = () => {}; }")
    button(page, "Options").click()
    page.get_by_label("Turbo").check()
    page.get_by_label("Left-handed").check()
    page.goto("/")
    chosen = {"speed": "turbo", "hand": "left-handed"}
    wait_until(lambda: chosen.items() <= User.objects.get(pk=cast.player.pk).preferences.items())


def test_an_option_that_never_left_the_browser_is_sent_by_the_next_page(cast, visit):
    page = sit(visit, cast.player, cast.signature)
    page.evaluate("() => { XMLHttpRequest.prototype.send = navigator.sendBeacon = () => {}; }")
    button(page, "Options").click()
    page.get_by_label("Left-handed").check()
    page.reload()
    expect(page.get_by_label("Left-handed")).to_be_checked()
    wait_until(lambda: User.objects.get(pk=cast.player.pk).preferences.get("hand") == "left-handed")


def test_sound_is_declared_as_playback_only_while_it_is_on(cast, visit):
    page = sit(visit, cast.player, cast.signature)
    page.evaluate("navigator.audioSession = { type: 'auto' }")  # Only Safari has one.
    button(page, "Sound").click()
    assert page.evaluate("navigator.audioSession.type") == "playback"
    page.get_by_label("All audio").uncheck()
    assert page.evaluate("navigator.audioSession.type") == "auto"
