"""The large card, as a finger handles it and as it looks. Points are in a card of 100 × 140, from its top left."""

from math import atan2, degrees

from playwright.sync_api import expect

_PAINT = """(canvas) => {
    const { width, height } = canvas;
    const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
    const sums = {};
    for (let at = 0; at < data.length; at += 4) {
        const [red, green, blue, alpha] = [data[at], data[at + 1], data[at + 2], data[at + 3]];
        let paint;
        if (alpha < 250) continue;
        else if (red < 50 && blue > red + 4) paint = "ink";
        else if (red > 100 && red < 140 && green < 35) paint = "back";
        else if (Math.hypot(red - 246, green - 211, blue - 198) < 6) paint = "nails";
        else continue;
        const sum = (sums[paint] ??= [0, 0, 0]);
        sum[0] += (at / 4) % width;
        sum[1] += at / 4 / width;
        sum[2]++;
    }
    const scale = width / 170;
    const found = Object.entries(sums).filter(([, [, , count]]) => count > 10 * scale ** 2);
    const middle = ([x, y, count]) => [x, y].map((sum) => sum / count / scale - 35);
    return Object.fromEntries(found.map(([paint, sum]) => [paint, middle(sum)]));
}"""


def large_card(page):
    return page.locator(".squeeze-card")


def expect_flat(page):
    expect(large_card(page)).to_be_visible()
    expect(large_card(page)).to_have_attribute("aria-valuenow", "0")


def painted(page):
    """The middle of each thing that the canvas shows: the `back`, a black suit's `ink`, and the thumbs' `nails`."""
    return page.locator("#squeeze canvas").evaluate(_PAINT)


def bent_towards(page):
    """The way that the card looks pulled, from its pips to the thumbs on its edge, to the nearest 45 degrees."""
    seen = painted(page)
    if not {"ink", "nails"} <= set(seen):
        return None
    (x, y), (edge_x, edge_y) = seen["ink"], seen["nails"]
    return round(degrees(atan2(edge_x - x, y - edge_y)) / 45) % 8 * 45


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
        if self.touch:
            self._touch("touchStart", self._on_screen(*start))
        else:
            self.page.mouse.move(**self._on_screen(*start))
            self.page.mouse.down()
        self.move(end)

    def move(self, point):
        if self.touch:
            self._touch("touchMove", self._on_screen(*point))
        else:
            self.page.mouse.move(**self._on_screen(*point))

    def lift(self):
        if self.touch:
            self._touch("touchEnd")
        else:
            self.page.mouse.up()

    def interrupt(self):
        """As when a call comes in."""
        self._touch("touchCancel")
