"""The large card, as a finger handles it and as it looks. Points are in a card of 100 × 140, from its top left."""

from playwright.sync_api import expect

CORNERS = {"top left": (7, 7), "top right": (93, 7), "bottom left": (7, 133), "bottom right": (93, 133)}

_PIXELS = """(canvas, [x, y, width, height]) => {
    const scale = canvas.width / 170;
    const box = [x + 35, y + 35, width, height].map((units) => Math.ceil(units * scale));
    const { data } = canvas.getContext("2d").getImageData(...box);
    let [solid, black] = [0, 0];
    for (let at = 0; at < data.length; at += 4) {
        if (data[at + 3] < 250) continue;
        solid++;
        if (data[at] < 50 && data[at + 2] > data[at] + 4) black++;
    }
    return { solid, black: black / scale ** 2 };
}"""


def large_card(page):
    return page.locator(".squeeze-card")


def expect_flat(page):
    expect(large_card(page)).to_be_visible()
    expect(large_card(page)).to_have_attribute("aria-valuenow", "0")


def _pixels(page, *box):
    return page.locator("#squeeze canvas").evaluate(_PIXELS, box)


def lifted_corners(page):
    """The corners where the canvas shows the table."""
    return {name for name, point in CORNERS.items() if not _pixels(page, *point, 1, 1)["solid"]}


def black_ink(page):
    """The area of a black suit's ink that is on show. The back has none."""
    return _pixels(page, -35, -35, 170, 210)["black"]


class Finger:
    """Real input: touch events if the page has a touch screen, and otherwise the mouse's."""

    def __init__(self, page):
        self.page = page
        self.touch = page.evaluate("navigator.maxTouchPoints") and page.context.new_cdp_session(page)

    def _touch(self, kind, *points):
        self.touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": list(points)})

    def _on_screen(self, x, y):
        box = large_card(self.page).bounding_box()
        return {"x": box["x"] + x * box["width"] / 100, "y": box["y"] + y * box["height"] / 140}

    def drag(self, start, end):
        start, end = self._on_screen(*start), self._on_screen(*end)
        if self.touch:
            self._touch("touchStart", start)
            self._touch("touchMove", {axis: (start[axis] + end[axis]) / 2 for axis in "xy"})
            self._touch("touchMove", end)
        else:
            self.page.mouse.move(**start)
            self.page.mouse.down()
            self.page.mouse.move(**end, steps=2)

    def lift(self):
        if self.touch:
            self._touch("touchEnd")
        else:
            self.page.mouse.up()

    def interrupt(self):
        """As when a call comes in."""
        self._touch("touchCancel")
