"""Two players and a scoreboard at one table. The test moves the round on, so nothing here waits for a clock."""

import re

import pytest
from playwright.sync_api import expect

from baccarat import shoes, tables
from baccarat.models import Table
from baccarat.play import voiding
from tests.browser.conftest import PHONE
from tests.browser.looks import assert_accessible
from tests.browser.table import assert_fits_every_screen, button, chip, expect_rounds, result, sit, spot
from tests.support.cast import balance
from tests.support.floor import bet, finish, in_play, step, table_where
from tests.support.stack import wait_until


@pytest.fixture
def table(cast, site):
    def wanted(coup):
        return coup.score.winner == "player" and len(coup.cards) == 5

    return table_where(cast, wanted, betting_seconds=300, squeeze_seconds=60)


def phase(page):
    return page.locator("#phase").get_by_role("status")


def face_up(page):
    return page.locator(".hands .card[data-card]")


def place(page, amount, key):
    chip(page, amount).click()
    spot(page, key).click()
    button(page, "Confirm").click()
    expect(phase(page)).to_have_text("Bet accepted")


def test_two_players_and_a_scoreboard_share_a_round(cast, visit, table):
    board = visit(None, "/tables/main-floor/scoreboard/")
    ann, ben = sit(visit, cast.player, table, PHONE), sit(visit, cast.rival, table)
    expect(ann.get_by_role("timer")).to_have_text(re.compile(r"\d+"))
    place(ann, 25, "player")
    place(ben, 5, "player")
    place(ben, 100, "banker")
    expect(spot(ann, "player")).to_contain_text("$30 · 2 bettors")
    ben.keyboard.press("u")
    expect(ben.locator("#balance")).to_have_text("$995.00")
    expect(spot(ann, "banker").locator(".staked")).to_be_empty()
    place(ben, 5, "banker")
    assert_accessible(ben)

    due = shoes.next_coup(step(table).shoe).cards
    expect(phase(ben)).to_have_text("Player's card is being squeezed")
    card = ann.get_by_role("slider", name="Squeeze the card")
    expect(card).to_be_focused()
    for _ in range(3):
        ann.keyboard.press("ArrowUp")
    expect(ben.locator(".squeeze-card")).to_have_attribute("aria-valuenow", "60")
    expect(face_up(ben)).to_have_count(0)
    ann.reload()
    expect(card).to_have_attribute("aria-valuenow", "60")
    assert_accessible(ann)
    ann.keyboard.press("Enter")
    expect(face_up(ben)).to_have_attribute("data-card", due[0])
    expect(card).to_have_attribute("aria-valuenow", "0")
    box = card.bounding_box()
    ann.mouse.move(box["x"] + 20, box["y"] + box["height"] - 5)
    ann.mouse.down()
    ann.mouse.move(box["x"] + 20, box["y"] - 20, steps=4)
    ann.mouse.up()
    expect(phase(ben)).to_have_text("Your squeeze: Banker's card")
    button(ben, "Turn over").click()
    expect(face_up(ann)).to_have_count(3)
    expect(face_up(board)).to_have_count(3)
    expect_rounds(ann, 0)

    finish(table)
    expect(result(ann)).to_contain_text("Net+$25.00")
    expect(ann.locator("#balance")).to_have_text("$1,025.00")
    expect(result(ben)).to_contain_text("NO WIN")
    for page in (ann, ben, board):
        expect(face_up(page)).to_have_count(5)
    expect_rounds(ben, 1)
    expect(board.locator(".wins .player dd")).to_have_text("1")
    wait_until(lambda: in_play(table).due_at)
    ann.keyboard.press("a")
    expect(phase(ann)).to_have_text("Bet accepted")
    voiding.void(cast.manager, in_play(table).pk, "Wrong limits")
    expect(ann.locator(".verdict")).to_have_text("Round void")
    expect(ann.locator("#balance")).to_have_text("$1,025.00")
    assert_fits_every_screen(ann)


def test_pages_catch_up_after_a_lost_connection_and_keep_their_chips(cast, visit, table):
    page, lobby = sit(visit, cast.player, table, animations="on"), visit(None, "/")
    place(page, 25, "player")
    spot(page, "tie").click()
    page.context.set_offline(True)
    expect(page.locator("#banner")).to_contain_text("No connection")
    finish(table)
    expect(lobby.locator(".table-card-now")).to_contain_text(f"Round {in_play(table).pk} ·")
    page.context.set_offline(False)
    expect(result(page)).to_contain_text("Net+$25.00")
    expect(page.locator("#banner")).to_be_hidden()
    expect_rounds(page, 1)
    expect(spot(page, "tie").locator(".amount")).to_have_text("$25")
    assert balance(cast.player) == "1025.00"

    bet(cast.rival, table, tie="1.00")
    step(table)
    expect(phase(page)).to_have_text("No more bets. Unconfirmed chips wait.")
    paused = Table.objects.get()
    paused.state = "paused"
    tables.configure(cast.manager, paused, paused.rule_set.terms)
    finish(table)
    expect(page.locator("#banner")).to_have_text("This table is paused.")
    expect(lobby.locator(".table-card-now")).to_contain_text("paused")
    assert balance(cast.player) == "1025.00"
