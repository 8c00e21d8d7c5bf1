"""Several tables on one page. The tests move the rounds on, so nothing here waits for a clock."""

import re
from datetime import timedelta

import pytest
from playwright.sync_api import expect

from accounts import cashier
from accounts.calendar import days
from accounts.protection import breaks, limits, playtime
from baccarat import shoes
from baccarat.models import Bet, Session
from baccarat.play import voiding
from baccarat.terms import Terms
from casino.books import reconciliation
from casino.http.live import players
from tests.browser.conftest import DESKTOP, PHONE, SIDEWAYS
from tests.browser.looks import assert_accessible, assert_in_view_and_apart, assert_no_english
from tests.browser.streams import expect_one_stream, open_counting
from tests.browser.table import assert_fit_a_finger, button, chip
from tests.support import floor
from tests.support.cast import balance
from tests.support.lobby import deal, dealer_table, edit, high_limits
from tests.support.protection import switch
from tests.support.stack import wait_until


@pytest.fixture(autouse=True)
def prompt_wallets(monkeypatch):
    monkeypatch.setattr(players, "EVERY_SECONDS", 0.2)


@pytest.fixture
def pair(cast, site):
    return dealer_table(cast, "jade"), dealer_table(cast, "pearl")


def tile(page, table):
    return page.locator(f'.tile[data-id="{table.pk}"]')


def spot(page, table, key):
    return tile(page, table).locator(f'[data-spot="{key}"]')


def phase(page, table):
    return tile(page, table).locator(".tile-phase span")


def note(page, table):
    return tile(page, table).get_by_role("alert")


def confirm(page, table, key):
    spot(page, table, key).click()
    button(tile(page, table), "Confirm").click()


def place(page, table, key):
    confirm(page, table, key)
    expect(phase(page, table)).to_have_text("Bet accepted")


def test_six_tables_take_bets_over_one_stream_and_the_books_balance(cast, visit, pair):
    (jade, pearl), salon = pair, dealer_table(cast, "salon", high_limits())
    _ = [dealer_table(cast, slug) for slug in ("ruby", "opal")]
    shared = floor.table_where(
        cast, lambda coup: coup.score.winner == "player", betting_seconds=300, squeeze_seconds=60
    )
    page = open_counting(visit, cast.player, "/multi/", PHONE)
    expect_one_stream(page, 6)
    assert page.evaluate("streams.length") == 1
    expect(chip(page, 1)).to_be_in_viewport()
    assert page.evaluate("scrollY") == 0

    chip(page, 25).click()
    place(page, shared, "player")
    place(page, pearl, "banker")
    button(tile(page, jade), "Side bets").click()
    spot(page, jade, "banker_pair").click()
    place(page, jade, "banker")
    spot(page, salon, "banker").click()
    expect(note(page, salon)).to_have_text("Raised to $500.00, the minimum on Banker.")
    spot(page, salon, "player").click()
    expect(note(page, salon)).to_have_text("Your balance of $900.00 does not cover that.")
    button(tile(page, salon), "Take back").click()
    button(tile(page, pearl), "Take back").click()
    expect(page.locator(".multi-money dd")).to_have_text(["$925.00", "$75.00"])

    deal(cast, jade, "B")
    expect(tile(page, jade).locator(".tile-result")).to_have_text("Banker wins, 9 over 0 −$1.25")
    expect(tile(page, jade).locator(".road-counts dd")).to_have_text(["1", "0", "0"])
    button(tile(page, jade), "Rebet").click()
    expect(spot(page, jade, "banker_pair")).to_contain_text("$25")

    due = shoes.next_coup(floor.step(shared).shoe).cards
    expect(page.locator("#announcer")).to_have_text("Turn over your card at Main-Floor")
    button(page, "Choose tables").click()
    button(page, "Turn over your card at Main-Floor").click()
    page.keyboard.press("Escape")
    expect(tile(page, shared).locator("[data-card]")).to_have_attribute("data-card", due[0])
    button(tile(page, shared), "Turn over").click()
    expect(tile(page, shared).locator("[data-card]")).to_have_count(2)
    floor.finish(shared)
    expect(page.locator("#balance")).to_have_text("$1,023.75")
    expect(page.locator("#session-net")).to_have_text("+$23.75")
    assert (balance(cast.player), reconciliation.reconcile()) == ("1023.75", [])
    expect_one_stream(page, 6)


def test_tables_are_picked_removed_and_remembered(cast, visit, pair):
    for number in range(5):
        dealer_table(cast, f"t{number}")
    page = open_counting(visit, cast.player, "/multi/?tables=pearl", PHONE)
    button(page, "Custom chip").click()
    page.get_by_label("Amount").fill("5001")
    page.keyboard.press("Enter")
    expect(page.get_by_text("None of these tables takes that amount.")).to_be_visible()
    page.get_by_label("Amount").fill("18")
    page.keyboard.press("Enter")
    spot(page, pair[1], "tie").click()
    button(page, "Choose tables").click()
    expect_one_stream(page, 2)
    for name in ("Jade", "T0", "T1", "T2", "T3"):
        page.get_by_role("checkbox", name=name).check()
    expect(page.get_by_role("checkbox", name="T4")).to_be_disabled()
    assert_accessible(page)
    button(page, "Show these tables").click()
    expect(page.locator(".tile h2")).to_have_text(["Pearl", "Jade", "T0", "T1", "T2", "T3"])
    button(tile(page, pair[0]), "Remove table").click()
    expect(page.locator(".tile")).to_have_count(5)
    page.goto("/multi/")
    expect(page.locator(".tile h2")).to_have_text(["Pearl", "T0", "T1", "T2", "T3"])
    expect(spot(page, pair[1], "tie").locator("b")).to_have_text("$18")
    expect(button(page, "Custom chip $18")).to_have_attribute("aria-pressed", "true")


def test_a_bet_is_placed_once_whatever_is_lost(cast, visit, pair):
    (jade, pearl), page = pair, visit(cast.player, "/multi/")
    page.route("**/bets/", lambda route: (route.fetch(), route.abort()), times=1)
    spot(page, jade, "player").click()
    button(tile(page, jade), "Confirm").dblclick()
    expect(phase(page, jade)).to_have_text("Bet accepted")

    page.route("**/jade/bets/", lambda route: (route.fetch(), route.abort()))
    page.route("**/pearl/bets/", lambda route: route.abort())
    confirm(page, jade, "tie")
    confirm(page, pearl, "tie")
    expect(page.locator("#banner")).to_contain_text("No connection")
    wait_until(lambda: page.wait_for_timeout(20) or Bet.objects.count() == 2)
    page.reload()
    page.unroute_all(behavior="ignoreErrors")
    expect(phase(page, jade)).to_have_text("Bet accepted")
    expect(note(page, pearl)).to_contain_text("Your bet of $1.00 was not placed")
    # Each change to the wallet has the tile ask whether that bet has come after all. A press must not wait on that.
    questions = []
    page.route(re.compile(r"/pearl/pulse/.*key=\w"), lambda route: questions.append(route), times=1)
    cashier.deposit(cast.cashier, cast.player.pk, 1_00, "Cash", "D-1")
    wait_until(lambda: page.wait_for_timeout(20) or questions)
    expect(phase(page, pearl)).to_have_text("Confirm your bet")
    button(tile(page, pearl), "Confirm").click()
    expect(phase(page, pearl)).to_have_text("Bet accepted")
    with page.expect_response(questions[0].request.url):
        questions[0].continue_()

    page.context.set_offline(True)
    expect(phase(page, jade)).to_have_text("Not live: reconnecting")
    deal(cast, jade, "T")
    page.context.set_offline(False)
    expect(tile(page, jade).locator(".tile-result")).to_contain_text("+$8.00")
    expect(page.locator("#banner")).to_be_hidden()

    late = []
    page.route("**/bets/", lambda route: late.append(route), times=1)
    confirm(page, jade, "banker")
    wait_until(lambda: page.wait_for_timeout(20) or late)
    floor.closed(cast, table=jade)
    late[0].continue_()
    expect(note(page, jade)).to_have_text("That came after betting had closed, so nothing changed.")
    expect(phase(page, jade)).to_have_text("Unconfirmed chips wait")
    assert (Bet.objects.count(), balance(cast.player)) == (3, "1008.00")


def test_a_tile_follows_what_staff_do_to_its_table(cast, visit, pair):
    (jade, pearl), page = pair, visit(cast.player, "/multi/")
    place(page, jade, "player")
    voiding.void(cast.manager, floor.in_play(jade).pk, "Wrong limits")
    expect(tile(page, jade).locator(".tile-result")).to_have_text("Round void")
    expect(page.locator("#balance")).to_have_text("$1,000.00")
    cashier.deposit(cast.cashier, cast.player.pk, 50_00, "Cash", "Slip 1")
    expect(page.locator("#notices")).to_contain_text("A deposit added $50.00")
    expect(page.locator("#balance")).to_have_text("$1,050.00")

    button(tile(page, pearl), "Side bets").click()
    spot(page, pearl, "banker_pair").click()
    edit(cast, pearl, Terms.preset("no-commission", ("player", "banker")), name="Coral", slug="coral")
    expect(note(page, pearl)).to_contain_text("rules have changed")
    expect(tile(page, pearl).get_by_role("heading")).to_have_text("Coral")
    place(page, pearl, "banker")
    assert Bet.objects.get(round__table=pearl).spot == "banker"

    for state in ("paused", "closed"):
        edit(cast, jade, state=state)
        expect(note(page, jade)).to_have_text(f"This table is {state}.")
        expect(spot(page, jade, "player")).to_be_disabled()

    staff = visit(cast.manager, "/multi/")
    deal(cast, pearl, "P")
    expect(tile(staff, pearl).locator("[data-card]")).to_have_count(4)
    expect(spot(staff, pearl, "player")).to_be_disabled()
    expect(staff.locator("#balance, .chip:visible")).to_have_count(0)


def test_every_protection_holds_and_the_tile_says_why(cast, visit, pair, clock):
    clock.set(days.start_of(days.today() + timedelta(days=1)) + timedelta(hours=1))
    jade, pearl = pair
    limits.choose(cast.player, {"daily_wager": 3_00})
    playtime.choose_check(cast.player, 5)
    switch(cast, one_table_at_a_time=True)
    page = visit(cast.player, "/multi/", PHONE)
    place(page, jade, "player")
    confirm(page, pearl, "player")
    expect(note(page, pearl)).to_contain_text("you are at Jade. Your bet there must settle")
    deal(cast, jade, "T")
    button(tile(page, pearl), "Leave the other table").click()
    expect(note(page, pearl)).to_be_hidden()
    assert Session.objects.get().ending == Session.Ending.LEFT

    switch(cast, min_round_seconds=60)
    button(tile(page, pearl), "Confirm").click()
    expect(note(page, pearl)).to_have_text("The next round cannot start yet. Your chips will wait.")
    expect(phase(page, pearl)).to_have_text(re.compile(r"Wait \d+ s"))

    clock.advance(timedelta(minutes=6))
    page.reload()
    check = page.get_by_role("dialog", name="Reality check")
    button(check, "Continue").click()
    expect(page.locator("#time-played")).to_have_text("5 min")
    chip(page, 5).click()
    confirm(page, pearl, "player")
    expect(note(page, pearl)).to_contain_text("limit")
    expect(tile(page, pearl).get_by_role("link", name="See your limits")).to_be_visible()

    breaks.take(cast.player, 1)
    expect(page.locator("#banner")).to_contain_text("takes no bets")
    expect(page.locator(".tile-phase span")).to_have_text(["You cannot bet now"] * 2)
    assert Bet.objects.count() == 1


def test_the_page_fits_and_reads_in_each_language(cast, visit, pair):
    deal(cast, pair[0], "BBBB")
    targets = ".tile button, .multi-bar :is(a, button), .chip"
    for locale, pattern in (("zh-CN", "长庄"), ("zh-TW", "長莊"), ("en", "Banker streak")):
        page = visit(cast.player, "/multi/", locale=locale)
        expect(tile(page, pair[0]).locator("[data-pattern]")).to_have_text(pattern)
        spot(page, pair[0], "banker").click()
        for size in (DESKTOP, SIDEWAYS, PHONE):
            page.set_viewport_size(size)
            assert_in_view_and_apart(
                page, f"{targets}, .meters, .tile :is(.road-card, .tile-hands, .tile-phase)"
            )
            assert_fit_a_finger(page, targets)
            if size == (DESKTOP if locale == "zh-TW" else PHONE):  # Axe is slow.
                assert_accessible(page)
        if locale != "en":
            assert_no_english(page, "Jade", "Pearl")
            page.close()

    expect(page.get_by_text("They predict nothing")).to_be_visible()
    switch(cast, show_patterns=False)
    expect(page.locator("[data-pattern]")).to_have_count(0)
    expect(page.get_by_text("They predict nothing")).to_be_hidden()
