"""The console in Chinese, and its countdown."""

import re
from datetime import timedelta

from playwright.sync_api import expect

from accounts.models import Approval, AuditEvent
from tests.browser.conftest import PHONE
from tests.browser.looks import assert_accessible, assert_in_view_and_apart, assert_no_english
from tests.browser.table import button, sit
from tests.support.cast import balance
from tests.support.floor import bet, counting_down, in_play

TABLET = {"width": 1024, "height": 768}
PARTS = ".entry button, .tools button, .console-bar > *, .prompt, .hand, .stakes"


def test_a_dealer_works_in_chinese(cast, visit):
    def check():
        assert_no_english(console, "Speed", "English")
        assert_in_view_and_apart(console, PARTS)

    table = counting_down(cast, 300)
    bet(cast.player, table, player="10")
    console = visit(cast.dealer, "/tables/speed/console/", TABLET, locale="zh-CN")
    console.locator('[data-does="burn"]').click()
    console.keyboard.type("Kh\n")
    expect(console.locator("#advice")).to_contain_text("10")
    check()
    console.keyboard.press("F2")
    console.keyboard.type("4s\n1x\nKd\n")
    expect(console.locator("#refusal")).to_contain_text("Kd")
    expect(console.locator("#prompt")).to_have_text("下一张发庄家")
    assert_no_english(console, "Speed", "English")
    console.keyboard.press("Escape")
    console.keyboard.type("Kd\n5h\nKc\n")
    expect(console.locator("#cloth")).to_have_attribute("data-next", "complete")
    button(console, "申请作废").click()
    console.locator("#reason").fill("两张牌 {reason}")
    button(console, "提交申请").click()
    expect(console.locator("#void-waiting")).to_contain_text("两张牌 {reason}")
    assert_accessible(console)
    button(console, "撤回").click()
    console.locator('[data-does="confirm"]').click()
    expect(console.locator("#countdown")).to_be_visible()
    check()

    asked = Approval.objects.get()
    assert (asked.reason, asked.decision_note) == ("两张牌 {reason}", "Withdrawn at the console")
    assert asked.summary.isascii()
    assert AuditEvent.objects.filter(reason=asked.reason).exists()
    console.locator("#choose-language").click()
    button(console, "English").click()
    expect(console.locator("#prompt")).to_have_text("Betting is open")


def test_player_and_dealer_see_the_countdown_and_play_goes_on_with_no_runner(cast, visit, clock):
    table = counting_down(cast, 300)
    round = bet(cast.player, table, player="10").round
    seat = sit(visit, cast.player, table, PHONE)
    expect(seat.locator('#phase [role="timer"]')).to_have_text(re.compile(r"^[23]\d\d$"))
    console = visit(cast.dealer, "/tables/speed/console/", PHONE)
    expect(console.get_by_role("timer")).to_have_text(re.compile(r"^[23]\d\d$"))
    expect(button(console, "Spades")).to_be_disabled()
    assert_in_view_and_apart(console, ".entry button, .console-bar > *, .prompt, .hand")
    widths = console.locator(".console-bar :is(a, button)").evaluate_all(
        "all => all.map(each => each.offsetWidth)"
    )
    assert widths == [44] * 3
    console.set_viewport_size({"width": 320, "height": 640})
    assert_in_view_and_apart(console, ".entry button, .console-bar > *, .prompt, .hand")
    console.set_viewport_size({"width": 740, "height": 360})
    assert_in_view_and_apart(console, PARTS)

    console.clock.install()
    console.reload()
    expect(console.locator("#console")).to_have_attribute("aria-busy", "false")
    console.evaluate(
        """() => {
            window.prompts = [];
            const note = (changes) => changes.forEach(({ addedNodes }) => prompts.push(addedNodes[0].data));
            new MutationObserver(note).observe(document.getElementById("prompt"), { childList: true });
        }"""
    )
    console.clock.fast_forward(300_000)  # The console's own clock cannot know that betting has closed.
    expect(console.get_by_role("timer")).to_be_visible()
    expect(console.locator("#console")).to_have_attribute("aria-busy", "false")
    assert "Player draws next" not in console.evaluate("prompts")
    clock.advance(timedelta(seconds=300))
    console.clock.fast_forward(300_000)
    expect(console.locator("#prompt")).to_have_text("Player draws next")
    expect(console.get_by_role("timer")).to_be_hidden()
    assert in_play(table).status == "open"
    console.keyboard.type("4s\nKd\n5h\nKc\n")
    expect(seat.locator("#phase")).to_contain_text("No more bets")
    button(console, "Confirm").click()
    expect(console.get_by_role("timer")).to_be_visible()
    assert (in_play(table).number, balance(cast.player)) == (round.number + 1, "1010.00")
