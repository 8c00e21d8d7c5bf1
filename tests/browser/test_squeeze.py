"""The large card, under a finger and a mouse, for its squeezer and for a watcher."""

from datetime import timedelta
from math import dist

from playwright.sync_api import expect

from accounts.protection import playtime
from baccarat import shoes
from baccarat.models import Round
from baccarat.play import preferences
from tests.browser.conftest import DESKTOP, PHONE
from tests.browser.looks import assert_accessible, assert_in_view_and_apart, assert_no_english
from tests.browser.squeezing import Finger, bent_towards, expect_flat, large_card, painted
from tests.browser.table import button, expect_rounds, pulse, result, sit, spot
from tests.support.cast import balance, shuffling
from tests.support.floor import bet, in_play, step, table_where
from tests.support.stack import wait_until
from tests.support.tables import void

LANDSCAPE = {"width": 640, "height": 360}
DRAGS = [
    ((50, 136), (50, 86), 0),
    ((4, 70), (44, 70), 90),
    ((50, 4), (50, 54), 180),
    ((96, 70), (56, 70), 270),
    ((4, 136), (74, 66), 45),
    ((96, 4), (26, 74), 225),
]


def face_up(page):
    return page.locator(".hands .card[data-card]")


def test_a_finger_bends_the_card_from_any_side_and_a_watcher_sees_only_its_back(cast, site, visit):
    table = table_where(
        cast, lambda coup: coup.cards[0] in ("8s", "8c"), betting_seconds=300, squeeze_seconds=60
    )
    bet(cast.player, table, player="5.00", banker="1.00")
    ann, ben = sit(visit, cast.player, table, PHONE, has_touch=True), sit(visit, cast.rival, table)
    due = shoes.next_coup(step(table).shoe).cards
    finger = Finger(ann)
    expect_flat(ann)
    for start, end, direction in DRAGS:
        finger.drag(start, end)
        wait_until(lambda: bent_towards(ann) == direction)  # noqa: B023
        peel = large_card(ann).get_attribute("aria-valuenow")
        expect(large_card(ben)).to_have_attribute("aria-valuenow", peel)
        wait_until(lambda: dist(painted(ben).get("nails", (0, 0)), painted(ann)["nails"]) < 3)
        assert in_play(table).peel_direction == direction
        assert "ink" not in painted(ben)
        finger.lift()
        expect_flat(ann)
    wait_until(lambda: set(painted(ann)) == set(painted(ben)) == {"back"})
    assert f'"{due[0]}"' not in ben.content()
    assert_accessible(ben)

    finger.drag((4, 70), (90, 70))
    expect(large_card(ann)).to_have_attribute("aria-valuetext", "Three pips along the side")
    finger.interrupt()
    expect_flat(ann)
    assert in_play(table).shown_cards[0] is None
    finger.drag((4, 70), (90, 70))
    finger.lift()
    expect(face_up(ben)).to_have_attribute("data-card", due[0])

    expect_flat(ann)
    finger.drag((4, 70), (44, 70))
    wait_until(lambda: in_play(table).peel)
    step(table)  # Her time runs out. The finger that is still down must not take the next card.
    expect(ann.locator("#phase")).to_contain_text("Your squeeze: Banker's card")
    expect_flat(ann)
    finger.move((90, 70))
    finger.lift()
    expect_flat(ann)
    expect(face_up(ann)).to_have_count(2)
    for size in (LANDSCAPE, DESKTOP, PHONE):
        ann.set_viewport_size(size)
        ann.evaluate("new Promise(requestAnimationFrame)")
        assert_in_view_and_apart(ann, "#squeeze, .hand, #phase")
        assert_in_view_and_apart(ann, "#squeeze button, #squeeze-hint")
        assert large_card(ann).bounding_box()["height"] > 180
    void(cast, in_play(table))
    for page in (ann, ben):
        expect(large_card(page)).to_be_hidden()


def five_cards_to_player(coup):
    return coup.score.winner == "player" and len(coup.cards) == 5


def deal_privately(visit, cast, spots, *args, **options):
    preferences.store(cast.player, {"private-squeeze": "on"})
    with shuffling(five_cards_to_player, cast.signature):
        page = sit(visit, cast.player, cast.signature, *args, **options)
    page.evaluate(
        "window.cues = [], document.addEventListener('cue', ({ detail }) => cues.push(detail.name))"
    )
    for key in spots:
        spot(page, key).click()
    page.keyboard.press("d")
    expect_flat(page)
    return page


def test_a_private_squeeze_gives_nothing_away_before_the_last_card(cast, visit):
    page = deal_privately(visit, cast, ["banker", "tie", "player"], animations="on", reduced_motion="reduce")
    cards = Round.objects.get(status="settled").cards.split()
    net, finger = page.locator("#session-net").inner_text(), Finger(page)
    assert large_card(page).bounding_box()["width"] > 3 * page.locator(".card").first.bounding_box()["width"]
    for turned, (start, end) in enumerate(
        [((96, 136), (-10, 30)), ((4, 4), (110, 110)), ((50, 70), (50, -45))]
    ):
        expect(page.locator(".hands .card")).to_have_count(4)
        finger.drag(start, end)
        finger.lift()
        expect(face_up(page)).to_have_count(turned + 1)
        expect_flat(page)
    page.keyboard.press("f")
    expect(page.locator(".hands .card")).to_have_count(5)
    expect_flat(page)
    with page.expect_response("**/pulse/*"):
        pulse(page)
    page.keyboard.press("Shift+ArrowLeft")
    wait_until(lambda: painted(page).get("nails", (0, 0))[0] > 60)
    assert_accessible(page)
    expect_rounds(page, 0)
    expect(page.locator("#balance")).to_have_text("$997.00")
    expect(page.locator(".verdict")).to_be_empty()
    expect(page.locator("#session-net")).to_have_text(net)
    expect(page.locator("#announcer")).not_to_contain_text("wins")
    expect(result(page)).to_be_hidden()
    assert not {"verdict", "paid"} & set(page.evaluate("cues"))

    button(page, "Turn over").click()
    expect(result(page)).to_contain_text("Player wins")
    expect_rounds(page, 1)
    expect(page.locator("#balance")).to_have_text("$999.00")
    expect(spot(page, "player")).to_be_focused()
    assert face_up(page).evaluate_all("cards => cards.map(card => card.dataset.card).sort()") == sorted(cards)


def test_a_private_squeeze_can_be_skipped_or_left_and_reads_in_chinese(cast, visit):
    page = deal_privately(visit, cast, ["banker"], PHONE, locale="zh-CN", has_touch=True)
    expect(face_up(page)).to_have_count(2)  # The dealer turned the hand that has no bet.
    assert_no_english(page, cast.signature.name, cast.player.username)
    page.reload()
    expect(face_up(page)).to_have_count(5)
    expect(page.locator("#result")).to_be_visible()
    expect(large_card(page)).to_be_hidden()
    assert balance(cast.player) == "999.00"

    page.keyboard.press("a")
    button(page, "跳过").tap()
    expect_rounds(page, 2)
    expect(large_card(page)).to_be_hidden()


def test_a_reality_check_waits_for_the_last_card(cast, visit, clock):
    playtime.choose_check(cast.player, 1)
    page = deal_privately(visit, cast, ["player"])
    clock.advance(timedelta(minutes=2))
    page.clock.set_system_time(page.evaluate("Date.now()") / 1000 + 120)
    expect(page.locator("#time-played")).to_have_text("2 min")
    page.keyboard.press("Enter")
    expect(face_up(page)).to_have_count(1)
    expect_flat(page)
    check = page.get_by_role("dialog", name="Reality check")
    expect(check).to_be_hidden()
    page.keyboard.press("Escape")
    expect(check).to_contain_text("+$1.00")
    expect(face_up(page)).to_have_count(5)
