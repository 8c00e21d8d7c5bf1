"""Choosing a table, from the lobby and from inside a game."""

import re

import pytest
from playwright.sync_api import expect

from accounts.models import House, User
from baccarat.models import Session
from baccarat.play import chosen_tables, preferences
from baccarat.terms import Terms
from tests.browser.conftest import DESKTOP, PHONE
from tests.browser.looks import assert_accessible, assert_in_view_and_apart, assert_no_english
from tests.browser.streams import expect_one_stream, open_counting
from tests.browser.table import assert_fit_a_finger, button
from tests.support import floor
from tests.support.lobby import deal, dealer_table, edit, high_limits
from tests.support.stack import wait_until


@pytest.fixture
def salon(cast, site):
    """A lobby of four tables. The last is this one, for high stakes, one round short of a Banker streak."""
    _ = (
        cast.signature,
        cast.new_table("main-floor", Terms.preset("no-commission"), mode="shared", betting_seconds=300),
    )
    deal(cast, cast.studio, "BPBP")
    table = dealer_table(cast, "salon", high_limits())
    deal(cast, table, "BBB")
    return table


def names(page):
    return page.locator(".table-card:visible h2")


def card(page, slug):
    return page.locator(f'.table-card[data-slug="{slug}"]')


def test_filters_follow_the_tables_and_outlast_a_reload(cast, visit, salon):
    page = visit(None, "/", PHONE)
    page.get_by_label("Limits").select_option(label="Takes $100,000")
    expect(names(page)).to_have_text(["Salon"])
    page.get_by_label("Limits").select_option(label="Takes $1")
    page.get_by_label("Rules").select_option(label="Commission")
    expect(names(page)).to_have_text(["Studio", "Signature"])
    page.get_by_label("Kind").select_option("dealer")
    expect(names(page)).to_have_text(["Studio"])
    page.get_by_label("Pattern").select_option(label="Banker streak")
    expect(page.get_by_text("No table matches")).to_be_visible()
    button(page, "Show all tables").click()
    expect(names(page)).to_have_count(4)

    page.get_by_label("Pattern").select_option(label="Banker streak")
    page.reload()
    expect(names(page)).to_have_count(0)
    deal(cast, salon, "B")
    expect(names(page)).to_have_text(["Salon"])
    expect(page.get_by_text("No table matches")).to_be_hidden()
    edit(cast, salon, name="Jade")
    expect(names(page)).to_have_text(["Jade"])

    House.objects.update(show_patterns=False)
    deal(cast, salon, "B")
    expect(names(page)).to_have_count(4)
    expect(page.locator("[data-pattern], [data-filter=pattern]")).to_have_count(0)
    assert floor.in_play(chosen_tables.named(["main-floor"])[0]).due_at is None


def test_a_countdown_starts_with_a_bet_and_ignores_the_devices_clock(cast, visit, salon):
    page = visit(cast.player, "about:blank")
    page.clock.install(time="2001-01-01")
    page.goto("/")
    table, timer = chosen_tables.named(["main-floor"])[0], card(page, "main-floor").get_by_role("timer")
    card(page, "salon").get_by_role("button", name="Favourite").dblclick()
    expect(names(page)).to_have_text(["Salon", "Main-Floor", "Studio", "Signature"])
    wait_until(lambda: chosen_tables.favourites(User.objects.get(pk=cast.player.pk)) == {salon.pk})

    floor.bet(cast.rival, table, tie="1")
    expect(timer).to_have_text(re.compile(r"^(2[789]\d|300)$"))
    floor.step(table)
    expect(card(page, "main-floor")).to_contain_text("Dealing")
    expect(timer).to_have_count(0)


def test_the_switcher_shares_the_tables_stream_and_leaves_the_table(cast, visit, salon):
    floor.bet(cast.player, cast.studio, tie="1")
    deal(cast, cast.studio, "T")
    preferences.store(cast.player, {"audio": "off"})
    page = open_counting(visit, cast.player, "/tables/studio/", PHONE)
    expect_one_stream(page, 1)
    assert not page.locator(".table-card").count()

    button(page, "Change table").click()
    expect_one_stream(page, 2)
    deal(cast, salon, "B")
    expect(card(page, "salon")).to_contain_text("Banker streak")
    assert_accessible(page)
    page.get_by_role("link", name="Studio", exact=True).click()
    expect_one_stream(page, 1)
    assert Session.objects.get().ended_at is None

    button(page, "Change table").click()
    page.get_by_role("link", name="Salon", exact=True).click()
    page.wait_for_url("**/tables/salon/")
    assert Session.objects.get().ending == Session.Ending.LEFT


def test_the_lobby_fits_and_reads_in_each_language(cast, visit, salon):
    parts = ":is(.table-card-tool, .road-card, .road-counts, .road-patterns, .table-card-phase)"
    for locale, pattern in (("zh-CN", "单跳"), ("zh-TW", "單跳"), ("en", "Ping-pong")):
        page = visit(cast.player, "/", locale=locale)
        expect(card(page, "studio").locator("[data-pattern]")).to_have_text(pattern)
        for size, shown in ((DESKTOP, 4), (PHONE, 3)):
            page.set_viewport_size(size)
            assert_in_view_and_apart(page, f"[data-filter], .table-card:nth-child(-n + {shown}) {parts}")
            assert_fit_a_finger(page, "[data-filter], .table-card-tool, .multi-link")
            if size == (DESKTOP if locale == "zh-TW" else PHONE):  # Axe is slow.
                assert_accessible(page)
        if locale != "en":
            assert_no_english(page, "Signature", "Main-Floor", "Studio", "Salon", "English")
        page.close()
