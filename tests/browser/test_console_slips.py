"""A dealer's slips of the finger, and a link that drops in the middle of a round."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from accounts.controls import approvals
from accounts.models import AuditEvent
from baccarat import tables
from baccarat.play import dealer, voiding
from baccarat.rounds import lifecycle
from tests.browser.table import button
from tests.support.floor import in_play

NOON = datetime(2030, 1, 1, 12, tzinfo=UTC)


@pytest.fixture
def console(cast, visit):
    """With betting closed, and a clock that stands still, so that any two taps are a double tap."""
    dealer.close_betting(cast.dealer, in_play(cast.studio).pk)
    page = visit(cast.dealer, "/tables/studio/console/")
    page.clock.set_fixed_time(NOON)
    expect(page.locator("#prompt")).to_have_text("Player draws next")
    return page


@pytest.fixture
def stored(cast, console):
    def cards():
        expect(console.locator("#console")).to_have_attribute("aria-busy", "false")
        return in_play(cast.studio).cards

    return cards


def tap(page, *names):
    for name in names:
        button(page, name).click()


def test_a_double_tap_is_one_press_and_undo_takes_back_a_typo_first(console, stored):
    tap(console, "K", "Diamonds", "Diamonds", "5", "Hearts", "Clubs", "7", "7")
    assert stored() == "Kd 5h 7c"
    tap(console, "Undo card", "Undo card")
    assert stored() == "Kd 5h"
    console.clock.set_fixed_time(NOON + timedelta(seconds=1))
    tap(console, "Undo card")
    assert stored() == "Kd"

    console.keyboard.type("9x")
    console.keyboard.press("Control+z")
    expect(console.locator("#card")).to_have_value("")
    console.keyboard.type("9x\n")
    expect(console.locator("#refusal")).to_be_visible()
    console.keyboard.press("Control+z")
    expect(console.locator("#refusal")).to_be_hidden()
    assert stored() == "Kd"
    console.keyboard.press("Control+z")
    assert stored() == ""


def test_a_mistyped_burn_card_is_corrected_and_never_dealt(cast, console, stored):
    tap(console, "Record burn")
    console.keyboard.type("Kx\n")
    expect(console.locator("#refusal")).to_be_visible()
    console.keyboard.press("Escape")
    console.keyboard.type("Ks\n")
    expect(console.locator("#advice")).to_contain_text("King of spades: burn 10 more")
    tap(console, "Correct burn", "3", "Spades")
    expect(console.locator("#advice")).to_contain_text("3 of spades: burn 3 more")
    assert (stored(), lifecycle.active_shoe(cast.studio).position) == ("", 4)


def test_cards_entered_offline_are_shown_and_sent_once_in_order(console, stored):
    console.context.set_offline(True)
    console.keyboard.type("Kd\n10h\n9c\n")
    unsent = console.locator("#unsent li")
    expect(unsent).to_have_text(["K♦", "10♥", "9♣"])
    tap(console, "Undo card", "7", "Clubs")
    expect(unsent).to_have_text(["K♦", "10♥", "7♣"])
    expect(unsent.first).to_be_visible()

    asked = []
    console.once("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    console.get_by_role("link", name="Lobby").click(no_wait_after=True)
    console.context.set_offline(False)
    assert stored() == "Kd Th 7c"
    assert asked == ["beforeunload"]
    expect(console.locator("#unsent")).to_be_hidden()
    assert not AuditEvent.objects.filter(action="card_undone").exists()


def test_a_console_that_was_closed_names_the_cards_that_never_arrived(console, stored):
    console.route("**/card/", lambda route: (route.fetch(), route.abort()))
    with console.expect_event("requestfailed", lambda request: request.url.endswith("/card/")):
        console.keyboard.type("Kd\n5h\n7c\n")
    console.on("dialog", lambda dialog: dialog.accept())
    console.reload()
    console.unroute_all(behavior="ignoreErrors")
    expect(console.locator("#refusal")).to_contain_text("Not sent before the console was left: 5♥ 7♣.")
    assert stored() == "Kd"


def test_a_card_that_waited_does_not_follow_those_of_another_console(cast, console, stored):
    console.context.set_offline(True)
    expect(console.locator("#prompt")).to_have_text("No connection")
    console.keyboard.type("Kd\n5h\n7c\n")
    for place, card in enumerate(["Kd", "5h"]):
        dealer.enter_card(cast.dealer, in_play(cast.studio).pk, place, card)
    console.context.set_offline(False)
    assert stored() == "Kd 5h 7c"


def test_a_declined_void_is_shown_with_its_reason_after_a_change_of_slug(cast, console, stored):
    table = cast.studio
    table.slug = "salon"
    tables.configure(cast.manager, table, table.rule_set.terms)
    round = in_play(table)
    _, asked = voiding.void(cast.dealer, round.pk, "Misdeal")
    expect(console.locator("#void-waiting")).to_be_visible()
    approvals.decline(cast.manager, asked.pk, "The deal was good")
    notice = console.locator("#void-declined")
    expect(notice).to_contain_text("manager declined the void: The deal was good")
    tap(console, "OK", "K", "Diamonds")
    assert stored() == "Kd"
    expect(notice).to_be_hidden()
    expect(console.locator("#shoe-facts")).to_have_text(f"Round {round.pk} · Coup 1 of shoe {round.shoe_id}")
