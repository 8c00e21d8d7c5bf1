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


SCREENS = [(360, 640), (390, 844), (740, 360), (768, 1024), (1024, 700), (1200, 700), (1920, 1080)]
PARTS = ".spot, .controls button, .table-bar button, .meters, .awareness a, .limit-sign, .shoe-corner, .hand, .call"


def assert_fits_every_screen(page):
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        assert_in_view_and_apart(page, PARTS)
