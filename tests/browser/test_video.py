"""A dealer table's video, from a real MediaMTX that a canvas in Chromium feeds."""

import os
from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

from baccarat import tables
from baccarat.play import dealer
from tests.browser.conftest import PHONE, chromium_program
from tests.browser.looks import assert_accessible
from tests.browser.table import button, sit
from tests.support import without_udp
from tests.support.floor import NATURAL, bet, closed
from tests.support.mediamtx import CAMERA_LOGIN, MediaMTX
from tests.support.stack import wait_until

CAMERA = (Path(__file__).parent / "camera.js").read_text()
PATTERN = [(0, 255, 0), (255, 0, 255)]
HOLD_NEXT_CLOSE = """() => {
    const { close } = RTCPeerConnection.prototype;
    RTCPeerConnection.prototype.close = function () {
        RTCPeerConnection.prototype.close = close;
        window.finishClosing = () => this.close();
    };
}"""


@pytest.fixture(scope="module")
def browser(browser):
    """One whose WebRTC has only TCP, and which neither looks up nor announces a name."""
    confined = browser.browser_type.launch(
        executable_path=without_udp.__file__,
        env={**os.environ, "PROGRAM": chromium_program() or browser.browser_type.executable_path},
        args=[
            "--allow-loopback-in-peer-connection",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            "--disable-features=WebRtcHideLocalIpsWithMdns",
            "--disable-gpu",
            "--disable-software-rasterizer",
            "--disable-site-isolation-trials",
        ],
    )
    yield confined
    confined.close()


@pytest.fixture
def server(site, tmp_path):
    server = MediaMTX(tmp_path, site)
    try:
        server.start()
        yield server
    finally:
        server.stop()


@pytest.fixture
def camera(visit, server):
    """Any page of the site will do, if it has no policy to keep it from the server."""
    page = visit(None, "/static/css/video.css")
    publish(page, server)
    return page


def publish(page, server):
    assert page.evaluate(CAMERA, [server.whip, CAMERA_LOGIN]) == 201
    wait_until(lambda: "is publishing" in server.log)


def set_address(cast, address):
    cast.studio.video_url = address
    tables.configure(cast.manager, cast.studio, cast.studio.rule_set.terms)


def expect_video(page, state):
    expect(page.locator("#video")).to_have_attribute("data-state", state, timeout=40_000)


def shows_pattern(page):
    """Whether the screen itself has plenty of both colours where the video belongs."""
    picture = Image.open(BytesIO(page.screenshot(clip=page.locator("#video").bounding_box())))
    pixels = picture.convert("RGB").resize((40, 40), Image.Resampling.NEAREST).getcolors(1600)

    def count(wanted):
        return sum(
            n for n, colour in pixels if all(abs(a - b) < 70 for a, b in zip(colour, wanted, strict=True))
        )

    return all(count(colour) > 40 for colour in PATTERN)


def expect_playing(page):
    expect_video(page, "playing")
    frames = "document.querySelector('video').getVideoPlaybackQuality().totalVideoFrames"
    before = page.evaluate(frames)
    wait_until(lambda: page.evaluate(frames) > before)
    wait_until(lambda: shows_pattern(page))


def expect_drawn_table(page, state):
    expect_video(page, state)
    assert not shows_pattern(page)


def set_hidden(page, hidden):
    page.evaluate(
        """value => {
            Object.defineProperty(document, "hidden", { value, configurable: true });
            document.dispatchEvent(new Event("visibilitychange"));
        }""",
        hidden,
    )


def test_the_table_plays_it_and_play_goes_on_while_it_is_down(cast, visit, server, camera):
    set_address(cast, server.whep)
    seat = sit(visit, cast.player, cast.studio, PHONE)
    expect_playing(seat)
    bet(cast.player, cast.studio, player="10")
    round = closed(cast, *NATURAL)
    expect(seat.locator("#hands [data-card]")).to_have_count(4)
    card = Image.open(BytesIO(seat.locator('#hands [data-card="4s"]').screenshot())).convert("RGB")
    assert min(max(card.getcolors(2**24))[1]) > 230, "The cards lie in front of the picture."
    assert_accessible(seat)

    camera.evaluate("camera.isFrozen = true")
    expect_drawn_table(seat, "down")
    camera.evaluate("camera.isFrozen = false")
    expect_playing(seat)

    server.stop()
    expect_drawn_table(seat, "down")
    expect(seat.locator("#video-switch")).to_contain_text("No video")
    dealer.confirm(cast.dealer, round.pk, NATURAL)
    expect(seat.locator("#balance")).to_have_text("$1,010.00")
    server.start()
    publish(camera, server)
    expect_playing(seat)


def test_a_server_that_never_answers_is_given_up_on_and_tried_again(visit):
    page, unanswered = visit(None, "/static/css/video.css"), []
    page.route("**/whep", lambda route: unanswered.append(route))
    page.evaluate(
        """async () => {
            const { Player } = await import("/static/js/video/player.js");
            const now = performance.now.bind(performance);
            performance.now = () => 20 * now();
            window.states = [];
            new Player(document.createElement("video"), (state) => states.push(state)).play(`${origin}/whep`);
        }"""
    )
    wait_until(lambda: page.evaluate("states.includes('down')") and len(unanswered) > 1)


def test_pages_follow_the_address_and_end_the_sessions_that_nobody_watches(cast, visit, server, camera):
    set_address(cast, server.whep.replace("studio", "nothing"))
    seat = sit(visit, cast.player, cast.studio, PHONE)
    expect_drawn_table(seat, "down")
    set_address(cast, server.whep)
    expect_video(seat, "playing")
    wait_until(lambda: server.viewers == 1)

    # Closing the connection ends the session too, and may overtake the DELETE, so that waits.
    seat.evaluate(HOLD_NEXT_CLOSE)
    with seat.expect_response(lambda answer: answer.request.method == "DELETE") as ended:
        set_hidden(seat, True)
    assert ended.value.ok
    wait_until(lambda: server.viewers == 0)
    seat.evaluate("finishClosing()")
    set_hidden(seat, False)
    expect_video(seat, "playing")
    button(seat, "Live video").click()
    wait_until(lambda: server.viewers == 0)
    seat.reload()
    expect_drawn_table(seat, "off")

    # A scoreboard has no switch, so it ignores the player's choice.
    seat.goto("/tables/studio/scoreboard/")
    expect_playing(seat)
    set_address(cast, "")
    expect(seat.locator("#video")).to_have_count(0)
    wait_until(lambda: server.viewers == 0)
    assert camera.evaluate(CAMERA, [server.whip, "camera:wrong"]) == 401
