"""What a frame of the squeeze costs Chromium, on a phone's screen and without a graphics card.

A finger bends the large card at a private table, six times by a side and six by a corner, after one drag to warm up.
Each drag goes most of the way to turning the card, and lets it spring back. Chromium makes the touch events itself, one
for each frame. The processor time of the page's main thread, which also paints the canvas, is divided by the frames in
which the card was drawn. So is that of all Chromium's processes, which shows any work that was only moved elsewhere.
The time between frames, unlike those two, depends on what else the machine is doing.
"""

import os
from collections.abc import Iterator
from itertools import pairwise

from playwright.sync_api import Browser, Page, sync_playwright

from baccarat.play import preferences
from benchmarks.support import people
from benchmarks.support.casino import running_casino
from benchmarks.support.figures import Figure, percentile, under
from tests.browser.conftest import chromium_program
from tests.browser.squeezing import expect_flat, large_card
from tests.browser.table import spot

Point = tuple[int, int]

PHONE = {"viewport": {"width": 390, "height": 844}, "device_scale_factor": 2, "has_touch": True}
NO_GRAPHICS_CARD = ["--disable-gpu", "--disable-software-rasterizer"]
DRAGS = {
    "side": [((4, 70), (72, 70)), ((50, 136), (50, 40))],
    "corner": [((4, 136), (84, 56)), ((96, 4), (16, 84))],
}
"""From and to, in a card of 100 × 140."""
REPEATS = 3
PIXELS_A_SECOND = 250
TARGET_MS = 8

# Nothing else on the page asks for animation frames.
_NOTE_FRAMES = """() => {
    const request = requestAnimationFrame;
    window.drawn = [];
    window.requestAnimationFrame = (draw) => request((time) => (drawn.push(time), draw(time)));
}"""


def measure() -> Iterator[Figure]:
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright runs an event loop in this thread.
    with running_casino() as casino, sync_playwright() as playwright:
        table = people.new_table("squeeze")
        [player] = people.players(1, funds="1000")
        preferences.store(player, {"private-squeeze": "on", "music": "off"})
        browser = playwright.chromium.launch(executable_path=chromium_program(), args=NO_GRAPHICS_CARD)
        page = browser.new_page(**PHONE)
        cookies = (cookie.split("=") for cookie in people.signed_in(player)["Cookie"].split("; "))
        page.context.add_cookies(
            [{"name": name, "value": value, "url": casino.url} for name, value in cookies]
        )
        page.goto(casino.url + table.get_absolute_url())
        page.wait_for_selector('#felt[aria-busy="false"]')
        spot(page, "player").tap()
        page.keyboard.press("d")
        expect_flat(page)
        print(f"  In Chromium {browser.version}", flush=True)
        phone = _Phone(browser, page)
        phone.drag(*DRAGS["side"][0])
        for name, drags in DRAGS.items():
            yield from _bend(phone, name, drags * REPEATS)


class _Phone:
    def __init__(self, browser: Browser, page: Page) -> None:
        self._page = page
        self._tab, self._browser = page.context.new_cdp_session(page), browser.new_browser_cdp_session()
        self._tab.send("Performance.enable")
        page.evaluate(_NOTE_FRAMES)

    def drag(self, start: Point, end: Point) -> list[float]:
        """Returns the time of each frame that it drew."""
        box = large_card(self._page).bounding_box()
        unit = box["width"] / 100
        gesture = {
            "x": box["x"] + start[0] * unit,
            "y": box["y"] + start[1] * unit,
            "xDistance": (end[0] - start[0]) * unit,
            "yDistance": (end[1] - start[1]) * unit,
            "speed": PIXELS_A_SECOND,
            "gestureSourceType": "touch",
        }
        self._tab.send("Input.synthesizeScrollGesture", gesture)
        self._page.wait_for_timeout(300)  # It springs back.
        return self._page.evaluate("drawn.splice(0)")

    def processor_seconds(self) -> tuple[float, float]:
        """Used so far by the page's main thread, and by all of Chromium."""
        metrics = {
            each["name"]: each["value"] for each in self._tab.send("Performance.getMetrics")["metrics"]
        }
        processes = self._browser.send("SystemInfo.getProcessInfo")["processInfo"]
        return metrics["ThreadTime"], sum(process["cpuTime"] for process in processes)


def _bend(phone: _Phone, name: str, drags: list[tuple[Point, Point]]) -> Iterator[Figure]:
    before = phone.processor_seconds()
    times_ms = [phone.drag(*drag) for drag in drags]
    after = phone.processor_seconds()
    frames = sum(map(len, times_ms))
    main_ms, all_ms = ((end - start) * 1000 / frames for start, end in zip(before, after, strict=True))
    gaps_ms = [later - earlier for times in times_ms for earlier, later in pairwise(times)]
    yield under(f"By a {name}, main thread's CPU in each of {frames} frames", main_ms, TARGET_MS, "ms")
    yield Figure("  all Chromium's CPU", f"{all_ms:,.1f} ms")
    for percent in (50, 95):
        yield Figure(
            f"  time between frames, {percent}th percentile", f"{percentile(gaps_ms, percent):,.1f} ms"
        )
