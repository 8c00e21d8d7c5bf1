"""An open table follows the wallet and the table, and says nothing that has stopped being true."""

from datetime import timedelta

import pytest
from playwright.sync_api import expect

from accounts import cashier
from baccarat.betting import sessions
from baccarat.models import Round
from baccarat.play import private, voiding
from baccarat.tables import stopping
from tests.browser.conftest import PHONE
from tests.browser.table import button, expect_rounds, hold_pulse, notices, pulse, result, sit, spot
from tests.support import floor
from tests.support.cast import play, play_to
from tests.support.tables import call_last_round, void


@pytest.fixture
def hall(cast, site):
    return floor.table_where(cast, lambda coup: coup.score.winner == "player", betting_seconds=300)


def test_a_deposit_reaches_a_private_table_by_itself(cast, visit):
    player = cast.new_player("broke", funds="0")
    page = sit(visit, player, cast.signature, PHONE)
    page.clock.install()
    page.reload()
    hold_pulse(page)
    spot(page, "banker").click()
    expect(page.locator("#refusal")).to_have_text("Your balance of $0.00 does not cover that.")
    cashier.deposit(cast.cashier, player.pk, 5000, "Cash", "slip 1")
    page.evaluate("releasePulse()")
    page.clock.run_for(5000)
    expect(page.locator("#balance")).to_have_text("$50.00")
    expect(notices(page)).to_have_text("A deposit added $50.00 to your balance.")
    expect(page.locator("#refusal")).to_be_hidden()
    button(page, "Close notice").click()
    spot(page, "banker").click()
    expect(page.locator("#total-bet")).to_have_text("$1.00")
    expect(notices(page)).to_have_count(0)


def test_a_void_elsewhere_and_play_on_another_device_reach_a_shared_table(cast, visit, hall):
    won = play_to("player", cast.player, cast.signature, player="100").round
    page = sit(visit, cast.player, hall)
    expect(page.locator("#round-id")).to_have_text(f"Round {floor.in_play(hall).pk}")
    void(cast, won)
    pulse(page)
    expect(page.locator("#balance")).to_have_text("$1,000.00")
    told = f"Round {won.pk} at Signature was voided, which took $100.00 from your balance."
    expect(notices(page)).to_have_text(told)
    play_to("banker", cast.player, cast.signature, player="7")
    pulse(page)
    expect(page.locator("#balance")).to_have_text("$993.00")
    expect(notices(page)).to_have_text(told)


def test_paused_ends_with_the_pause(cast, visit):
    page = sit(visit, cast.player, cast.signature)
    spot(page, "banker").click()
    release = hold_pulse(page)
    stopping.stop_table(cast.manager, cast.signature.pk, "A check")
    button(page, "Deal").click()
    expect(page.locator("#banner")).to_have_text("This table is paused.")
    expect(page.locator("#refusal")).to_contain_text("not placed")
    stopping.resume_table(cast.manager, cast.signature.pk, "Done")
    release()
    expect(page.locator("#banner")).to_be_hidden()
    expect(page.locator("#refusal")).to_be_hidden()


def test_betting_closed_ends_with_its_round(cast, visit, hall):
    page = sit(visit, cast.player, hall)
    spot(page, "banker").click()
    round = floor.in_play(hall)
    page.route("**/bets/", lambda route: (floor.make_due(round), route.continue_()))
    button(page, "Confirm").click()
    expect(page.locator("#refusal")).to_contain_text("betting had closed")
    voiding.void(cast.manager, round.pk, "Wrong limits")
    expect(page.locator("#round-id")).to_have_text(f"Round {floor.in_play(hall).pk}")
    expect(page.locator("#refusal")).to_be_hidden()


def test_cards_that_lie_on_into_the_next_round_name_their_own(cast, visit, hall):
    page = sit(visit, cast.player, hall, PHONE)
    dealt = floor.in_play(hall)
    floor.bet(cast.player, hall, player="5")
    floor.finish(hall)
    expect(page.locator("#round-id")).to_have_text(f"Round {floor.in_play(hall).pk}")
    verdict = page.locator(".verdict")
    expect(verdict).to_contain_text("Player wins")
    assert verdict.evaluate("node => getComputedStyle(node, '::before').content") == f'"Round {dealt.pk}: "'


def lose_the_bet_and_reload(page, address, press):
    """Gives the request that never arrived."""
    page.keyboard.press("e")
    page.route(address, lambda route: route.abort())
    with page.expect_request(address) as lost:
        button(page, press).click()
    page.reload()
    page.unroute(address)
    expect(notices(page)).to_contain_text("Your bet of $1.00 was not placed")
    expect(result(page)).to_be_hidden()
    expect(page.locator("#total-bet")).to_have_text("$1.00")
    return lost.value


def test_the_round_before_does_not_pass_for_a_lost_deal(cast, visit):
    before = play(cast.player, cast.super_six, player="5").round
    page = sit(visit, cast.player, cast.super_six)
    expect(result(page)).to_contain_text(f"Round {before.pk}, your last here")
    lost = lose_the_bet_and_reload(page, "**/play/", "Deal")
    expect(page.locator(".card")).to_have_count(0)

    button(page, "Deal").click()
    expect_rounds(page, 2)
    expect(notices(page)).to_have_count(0)
    dealt = Round.objects.latest("pk")
    expect(page.locator(".result-round, #round-id")).to_have_text([f"Round {dealt.pk}"] * 2)
    assert page.request.fetch(lost).ok  # The first copy was only late.
    assert Round.objects.count() == 2


def test_a_lost_confirm_that_arrives_late_is_owned_up_to(cast, visit, hall):
    floor.bet(cast.player, hall, player="5")
    floor.finish(hall)
    page = sit(visit, cast.player, hall)
    lost = lose_the_bet_and_reload(page, "**/bets/", "Confirm")
    assert page.request.fetch(lost).ok
    pulse(page)
    expect(notices(page)).to_contain_text("reached the casino after all")
    expect(page.locator("#phase")).to_contain_text("Bet accepted")
    expect(page.locator("#total-bet")).to_have_text("$1.00")


def test_the_end_of_a_client_seed_is_told(cast, visit, clock):
    private.take_seat(cast.player, cast.super_six, "mine")
    play(cast.player, cast.super_six, player="1")
    page = sit(visit, cast.player, cast.super_six)
    clock.advance(timedelta(minutes=31))
    sessions.end_lapsed()
    pulse(page)
    expect(notices(page)).to_contain_text("Your client seed ended")
    private.take_seat(cast.player, cast.super_six, "another")
    pulse(page)
    expect(notices(page)).to_have_count(0)


def test_a_private_shoes_last_round_reaches_the_roads(cast, visit):
    call_last_round(play(cast.player, cast.super_six, player="1").seat.shoe)
    page = sit(visit, cast.player, cast.super_six)
    expect(page.locator("#shoe-status")).to_contain_text("Next: coup 2 · last of the shoe")
    page.keyboard.press("a")
    expect(notices(page)).to_contain_text("New shoe")
    expect_rounds(page, 2)
    expect(page.locator(".view-roads h2")).to_contain_text("the finished shoe")
    page.keyboard.press("a")
    expect_rounds(page, 1)
    expect(notices(page)).to_have_count(0)


def test_a_shared_shoes_last_round_reaches_the_roads(cast, visit, hall):
    floor.finish(hall)
    call_last_round(floor.in_play(hall).shoe)
    page = sit(visit, cast.player, hall)
    floor.finish(hall)
    expect(notices(page)).to_contain_text("New shoe")
    expect_rounds(page, 2)
    floor.step(hall)
    expect_rounds(page, 0)
    expect(notices(page)).to_have_count(0)


def test_a_table_out_of_touch_does_not_invite_bets(cast, visit, hall):
    page = sit(visit, cast.player, hall)
    expect(page.get_by_role("timer")).to_be_visible()
    page.context.set_offline(True)
    expect(page.locator("#phase").get_by_role("status")).to_have_text("Not live: reconnecting")
    expect(page.get_by_role("timer")).to_be_hidden()
    page.context.set_offline(False)
    expect(page.locator("#phase").get_by_role("status")).to_have_text("Place your bets")
