"""The table's boards, as a player sees them: which columns are in view, and what is painted there."""

from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from accounts.core import money
from baccarat.engine.roads import Scoreboard
from baccarat.models import Round
from tests.baccarat.engine.support import coups
from tests.browser.conftest import DESKTOP, PHONE
from tests.browser.looks import assert_accessible, assert_in_view_and_apart, assert_no_english
from tests.browser.table import board, button, expect_rounds, sit
from tests.support.boards import deal_results, marks_in
from tests.support.cast import balance, play
from tests.support.stack import wait_until

LANDSCAPE = {"width": 740, "height": 360}
# Wider than any panel, and it ends in a dragon tail.
LONG_SHOE = "BPPBTPBBP" * 5 + "BP" + "B" * 8
RED, BLUE, LIT, PAPER = (196, 31, 45), (22, 86, 196), (255, 213, 74), (251, 248, 239)
# An answer lasts four seconds, which a busy machine would outrun.
HOLD_ANSWERS = """() => {
    const later = setTimeout;
    window.setTimeout = (call, ms) => (ms === 4000 ? void (window.endAnswer = call) : later(call, ms));
}"""
# A board is put in place in the frame after it is drawn, and the stream may draw it again at any moment.
VIEW = """async (id) => {
    let board;
    do {
        board = document.getElementById(id);
        await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    } while (!board.isConnected);
    const { width, height } = board.getBoundingClientRect();
    const cell = height / 6;
    return [Math.round(+board.dataset.first + board.scrollLeft / cell), Math.floor(width / cell + .05)];
}"""


def view(page, name):
    """The first column in view, and how many whole ones fit."""
    return page.evaluate(VIEW, f"board-{name}")


def assert_views_follow(page, scoreboard):
    for name, road in scoreboard.boards().items():
        first, columns = view(page, name)
        assert first == road.view(columns)[0], name


def paint(page, name, mark, across=0.5, down=0.5):
    """The colour on the screen at this point of the mark's cell."""
    first, _ = view(page, name)
    box = wait_until(page.locator(f"#board-{name}").bounding_box)
    cell = box["height"] / 6
    x, y = box["x"] + (mark.column - first + across) * cell, box["y"] + (mark.row + down) * cell
    shot = page.screenshot(clip={"x": int(x), "y": int(y), "width": 1, "height": 1})
    seen = Image.open(BytesIO(shot)).convert("RGB").getpixel((0, 0))
    return min(
        RED, BLUE, LIT, PAPER, key=lambda colour: sum(abs(a - b) for a, b in zip(colour, seen, strict=True))
    )


def asked_marks(page):
    """A mark is a line of no length, which Playwright never counts as visible."""
    return page.locator("[data-if]").evaluate_all(
        "marks => marks.filter(mark => getComputedStyle(mark).display !== 'none').map(mark => mark.dataset.if)"
    )


def test_asking_shows_the_next_marks_where_the_win_would_put_them(cast, visit):
    deal_results(cast, LONG_SHOE)
    page = sit(visit, cast.player, cast.studio)
    page.evaluate(HOLD_ANSWERS)
    now = Scoreboard(coups(LONG_SHOE))
    for name in ("Ask Player", "Ask Banker"):
        then = Scoreboard(coups(LONG_SHOE + name[4]))
        button(page, name).click()
        assert asked_marks(page) == [name[4:].lower()] * 5
        assert_views_follow(page, then)
        assert paint(page, "main", then.main.marks[-1]) == LIT
        assert (
            paint(page, "small", then.derived["small"].marks[-1])
            == {"red": RED, "blue": BLUE}[then.derived["small"].marks[-1].color]
        )
    assert then.main.width > now.main.width
    expect(page.locator("#road-answer")).to_contain_text("If Banker wins next: Big Eye Road red,")
    page.evaluate("endAnswer()")
    assert asked_marks(page) == []
    assert_views_follow(page, now)

    button(page, "Ask Player").click()
    deal_results(cast, "B")
    expect_rounds(page, len(LONG_SHOE) + 1)
    assert asked_marks(page) == []
    expect(button(page, "Ask Player")).to_be_focused()


def test_enlarged_boards_stay_live_and_keep_their_place(cast, visit):
    deal_results(cast, LONG_SHOE)
    page = sit(visit, cast.player, cast.studio, PHONE, has_touch=True)
    assert_views_follow(page, Scoreboard(coups(LONG_SHOE)))
    board(page, "Small Road").tap()
    dialog = page.get_by_role("dialog", name="All boards")
    expect(dialog.locator(".scrolling:visible")).to_have_count(5)

    board(page, "Main Road").press("Home")
    expect(button(page, "Latest")).to_be_visible()
    deal_results(cast, "B")
    expect(dialog.locator(".tallies dd").last).to_have_text(str(len(LONG_SHOE) + 1))
    later = Scoreboard(coups(LONG_SHOE + "B"))
    assert view(page, "main")[0] == 0
    first, columns = view(page, "small")
    assert first == later.derived["small"].view(columns)[0] > 0
    expect(board(page, "Main Road")).to_be_focused()
    button(page, "Latest").click()
    assert_views_follow(page, later)

    for size in (PHONE, LANDSCAPE):
        page.set_viewport_size(size)
        assert_views_follow(page, later)
        assert_in_view_and_apart(page, "#all-boards :is(.view:not(.view-history), .ask-road, .tallies)")
    expect(button(page, "Latest")).to_be_hidden()
    page.keyboard.press("Escape")
    expect(button(page, "Enlarge the boards")).to_be_focused()
    assert_views_follow(page, later)


def test_a_long_session_can_be_dragged_back_and_its_marks_reshaped(cast, visit):
    played = [play(cast.player, cast.signature, banker="1").round.coup for _ in range(119)]
    page = sit(visit, cast.player, cast.signature)
    newest, _ = view(page, "main")
    box = board(page, "Main Road").bounding_box()
    page.mouse.move(box["x"] + 10, box["y"] + 10)
    page.mouse.down()
    page.mouse.move(box["x"] + 10 + box["height"], box["y"] + 10)
    page.mouse.up()
    expect(button(page, "Latest")).to_be_visible()
    button(page, "Rebet and deal").click()
    expect_rounds(page, 120)
    expect(page.locator("#balance")).to_have_text(money.display(money.from_text(balance(cast.player))))
    assert view(page, "main")[0] == newest - 6
    button(page, "Latest").click()
    expected = Scoreboard([*played, Round.objects.latest("pk").coup])
    assert_views_follow(page, expected)
    beads = [mark for mark in marks_in(board(page, "Bead Plate").inner_html()) if "bead" in mark[2]]
    assert beads == [(mark.column, mark.row, f"bead-{mark.color}") for mark in expected.bead_plate.marks]


def test_the_colour_blind_option_changes_the_shapes_at_once(cast, visit):
    deal_results(cast, "BPBPP")
    mark = Scoreboard(coups("BPBPP")).derived["cockroach"].marks[0]
    page = sit(visit, cast.player, cast.studio)

    def slash():
        button(page, "Enlarge the boards").click()
        corners = [paint(page, "cockroach", mark, across, 0.25) for across in (0.25, 0.75)]
        page.keyboard.press("Escape")
        return corners

    assert slash() == [PAPER, BLUE]
    button(page, "Options").click()
    page.locator('[data-preference="marks"][value="colour-blind"]').check()
    page.keyboard.press("Escape")
    assert slash() == [BLUE, PAPER]


@pytest.mark.parametrize(
    ("locale", "beads", "ask", "pattern"),
    [
        ("en", "BPT", "Ask Banker", "Banker streak"),
        ("zh-CN", "庄闲和", "庄问路", "长庄"),
    ],
)
def test_the_panel_fits_and_is_accessible_in_english_and_chinese(cast, visit, locale, beads, ask, pattern):
    deal_results(cast, "BPTPBPPBBBB")
    page = sit(visit, cast.player, cast.studio, PHONE, locale=locale)
    assert "".join(page.locator(".symbols .letter").all_text_contents()) == beads
    # The counts of a whole shoe are wider.
    page.locator(".tallies dd").evaluate_all(
        "all => all.forEach((each, n) => (each.textContent = n == 2 ? 8 : 38))"
    )
    for size in (LANDSCAPE, {"width": 390, "height": 844}, DESKTOP, PHONE):
        page.set_viewport_size(size)
        expect(page.locator(".statistics .scrolling:visible")).to_have_count(5)
        expect(page.locator(".road-patterns strong")).to_have_text(pattern)
        assert_in_view_and_apart(page, ".statistics :is(.view, .ask-road button, .tallies, .road-patterns)")
        assert min(map(button(page, ask).bounding_box().get, ("width", "height"))) >= 44
    if locale != "en":  # The costly check runs once on the strip, and once on the dialog.
        page.locator("#enlarge-boards").click()
        assert_no_english(page, "Studio", "player1")
    assert_accessible(page)
