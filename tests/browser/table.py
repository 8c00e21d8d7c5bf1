"""The table page, as a player handles it."""

import re

from playwright.sync_api import expect

from baccarat.play import preferences
from tests.browser.looks import assert_in_view_and_apart


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def spot(page, key):
    return page.locator(f'[data-spot="{key}"]')


def chip(page, amount):
    return button(page, f"Chip size ${amount}")


def result(page):
    return page.get_by_role("dialog", name="Result")


def notices(page):
    return page.locator("#notices p")


def pulse(page):
    """Have the page ask what has changed now, as it does every few seconds."""
    page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }))")


def hold_pulse(page):
    """Keep the page from hearing of changes, as in the seconds between two pulses. Call the result to end that."""
    page.evaluate("""async () => {
        const { Pulse } = await import("/static/js/table/pulse.js");
        const { ask } = Pulse.prototype;
        const seen = new Promise((resolve) => (Pulse.prototype.ask = function () { resolve(this); }));
        dispatchEvent(new PageTransitionEvent("pageshow", { persisted: true }));
        await ask.call(await seen);
        window.releasePulse = () => void (Pulse.prototype.ask = ask);
    }""")
    return lambda: (page.evaluate("releasePulse()"), pulse(page))


def board(page, name):
    return page.get_by_role("img", name=re.compile(f"^{name}"))


def expect_rounds(page, count):
    expect(page.locator(".tallies dd").last).to_have_text(str(count))


def sit(visit, user, table, *args, animations="off", **options):
    """Without music, which is costly to synthesise and has tests of its own."""
    preferences.store(user, {"animations": animations, "music": "off"})
    page = visit(user, table.get_absolute_url(), *args, **options)
    expect(page.locator("#felt")).to_have_attribute("aria-busy", "false")
    return page


SCREENS = [
    (360, 640),
    (390, 844),
    (640, 360),
    (844, 390),
    (768, 1024),
    (1024, 700),
    (1366, 768),
    (1920, 1080),
]
TARGETS = ".spot, .controls button, .table-bar button, .bar-link, .shoe-opener, .felt-notices button"
"""Everything on the table that can be pressed."""
ALWAYS = ".spot, .controls button, .table-bar button, .meters, .bar-link, .hand, .statistics, #phase"
"""What nothing may cover. The limit sign and the shoe give way to news."""


def assert_fits_every_screen(page):
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        expect(page.locator(".statistics")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollHeight") <= height
        assert_in_view_and_apart(page, f"{ALWAYS}, .felt-notices")
        assert_in_view_and_apart(page, f"{ALWAYS}, .limit-sign, .shoe-corner, .call")
        assert_in_view_and_apart(page, ".table-name > h1, .meters, .table-bar nav")
        assert_fit_a_finger(page, TARGETS)


def assert_fit_a_finger(page, selector):
    sizes = page.locator(selector).evaluate_all(
        """nodes => nodes.filter(node => node.checkVisibility())
            .map(node => [Math.min(node.offsetWidth, node.offsetHeight), node.outerHTML.slice(0, 70)])"""
    )
    assert min(sizes)[0] >= 44, (page.viewport_size, min(sizes))
