"""Pages back off while the casino turns their requests away."""

import time

import pytest
from django.templatetags.static import static
from playwright.sync_api import expect

from baccarat.models import Round
from casino.http.lanes.lane import Lane
from tests.browser.table import button, expect_rounds, hold_pulse, sit, spot
from tests.support.stack import wait_until


@pytest.fixture
def full(monkeypatch):
    """The endings of the paths whose lane is full."""
    endings, offer = [], Lane.offer
    monkeypatch.setattr(
        Lane, "offer", lambda lane, job: not job.scope["path"].endswith(tuple(endings)) and offer(lane, job)
    )
    return endings


def stop_the_clock(page):
    page.clock.install()
    page.reload()
    page.clock.pause_at(time.time() + 600)


def count_requests(page, ending):
    """Counted in the page, so that the count is up to date as soon as its clock has moved."""
    page.evaluate(
        """(ending) => {
            Object.assign(window, { sent: 0, ended: 0 });
            addEventListener("htmx:beforeSend", ({ detail }) => {
                if (!detail.pathInfo.requestPath.endsWith(ending)) return;
                sent++;
                detail.xhr.addEventListener("loadend", () => ended++);
            });
        }""",
        ending,
    )

    def sent_after(milliseconds):
        wait_until(lambda: page.evaluate("sent === ended"), seconds=30)
        page.clock.fast_forward(milliseconds)
        return page.evaluate("sent")

    return sent_after


def test_a_deal_that_is_turned_away_waits_as_asked_and_keeps_its_key(cast, visit, full):
    page = sit(visit, cast.player, cast.signature)
    stop_the_clock(page)
    expect(page.locator("#felt")).to_have_attribute("aria-busy", "false")
    hold_pulse(page)
    forms = []
    page.on("request", lambda request: request.url.endswith("/play/") and forms.append(request.post_data))
    sent_after = count_requests(page, "play/")
    full.append("/play/")

    spot(page, "banker").click()
    button(page, "Deal").click()

    expect(page.locator("#banner")).to_contain_text("The casino is very busy. Trying again;")
    assert sent_after(999) == 1
    full.clear()
    assert sent_after(1001) == 2
    page.clock.resume()
    expect_rounds(page, 1)
    expect(page.locator("#banner")).to_be_hidden()
    assert (forms, Round.objects.count()) == ([forms[0]] * 2, 1)


def test_the_dashboard_rests_its_poll_for_longer_and_longer(cast, visit, full):
    page = visit(cast.manager, "/admin/")
    stop_the_clock(page)
    page.evaluate("async (url) => { await import(url); Math.random = () => 0.99; }", static("js/backoff.js"))

    def until_answered():
        """htmx skips a poll while the one before is unanswered, such as those that stopping the clock set off."""
        wait_until(lambda: not page.locator(".htmx-request").count())

    until_answered()
    sent_after = count_requests(page, "/floor/refresh/")
    full.extend(["/floor/refresh/", "/floor/shoes/"])

    for _ in range(8):
        polls = sent_after(3000)
        until_answered()

    assert 1 <= polls <= 5
    expect(page.locator("#floor-stale")).to_be_visible()
    full.clear()
    wait_until(lambda: sent_after(3000) and page.locator("#floor-stale").is_hidden())
