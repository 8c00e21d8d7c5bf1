from playwright.sync_api import expect

from accounts.branding import editing
from baccarat import tables
from baccarat.models import Table
from baccarat.play import dealer
from baccarat.tables import stopping
from tests.browser.conftest import DESKTOP, PHONE
from tests.browser.looks import assert_accessible, assert_in_view_and_apart, assert_no_english
from tests.support import floor
from tests.support.boards import deal_results

SCREENS = [{"width": 1920, "height": 1080}, {"width": 1080, "height": 1920}, DESKTOP]
PARTS = "h1, .play, .count, .sign, .hands, .wins, .roads > *, .figures .board, .foot"


def test_the_scoreboard_follows_a_round_and_fills_any_screen(visit, cast):
    table = floor.table_where(cast, lambda coup: coup.score.natural and coup.score.winner == "banker")
    page = visit(None, "/tables/main-floor/scoreboard/")
    page.evaluate("document.body.dataset.animations = 'off'")
    expect(page.locator("#phase")).to_have_text("Place your bets")
    floor.bet(cast.player, table, tie="5")
    expect(page.get_by_role("timer")).not_to_be_empty()

    floor.step(table)
    floor.step(table)
    expect(page.locator(".card[data-card]")).to_have_count(1)
    expect(page.locator(".card.down")).to_have_count(3)
    floor.finish(table)
    expect(page.locator(".verdict")).to_contain_text("Banker wins")
    expect(page.locator(".wins .banker dd")).to_have_text("1")

    floor.bet(cast.player, table, tie="5")
    stopping.stop_all(cast.manager, "A fire drill")
    expect(page.locator("#phase span")).to_have_text("All gaming is stopped for now.")

    page.context.set_offline(True)
    expect(page.get_by_role("alert")).to_contain_text("Connection lost")
    table.name = "The Grand Imperial Salon of the Golden Dragon and Phoenix"
    tables.configure(cast.manager, table, table.rule_set.terms)
    page.context.set_offline(False)
    expect(page.locator("h1")).to_have_text(table.name)
    expect(page.locator("#offline")).to_be_hidden()

    for screen in SCREENS:
        page.set_viewport_size(screen)
        page.evaluate("() => new Promise(requestAnimationFrame)")
        assert_in_view_and_apart(page, PARTS)
    assert_accessible(page)
    page.set_viewport_size(PHONE)
    assert_in_view_and_apart(page, ".name, .play, .count, .hands")


def test_a_chinese_scoreboard_counts_down_at_a_dealers_table(visit, cast):
    Table.objects.filter(pk=cast.studio.pk).update(countdown=True, betting_seconds=120)
    page = visit(None, "/tables/studio/scoreboard/?lang=zh-hant")
    expect(page.locator(".symbols .letter")).to_have_text(["莊", "閒", "和"])
    page.evaluate("document.body.dataset.animations = 'off'")
    deal_results(cast, "BPBP")
    dealer.open_betting(cast.dealer, cast.studio.pk)
    expect(page.locator(".road-patterns strong")).to_have_text("單跳")
    expect(page.locator("#phase span")).to_have_text("請下注")
    expect(page.get_by_role("timer")).not_to_be_empty()
    assert_no_english(page, "Studio", "JavaScript")
    assert_in_view_and_apart(page, PARTS)
    page.set_viewport_size(PHONE)
    assert_accessible(page)


def test_two_languages_and_the_colour_blind_marks_are_chosen_from_its_menu(visit, cast):
    deal_results(cast, "P")
    page = visit(None, "/tables/studio/scoreboard/")
    for choice in ("Use colour-blind marks", "简体中文 + English"):
        page.get_by_text("Language and marks").click()
        page.get_by_role("link", name=choice).click()
    expect(page.locator("#phase span")).to_have_text(["请下注", "Place your bets"])
    expect(page.locator("body")).to_have_attribute("data-marks", "colour-blind")

    page.evaluate("document.body.dataset.animations = 'off'")
    deal_results(cast, "B")
    editing.change_details(cast.admin, "Golden Lotus", "", "", "", "A new name")
    expect(page.locator(".name .caption")).to_have_text("Golden Lotus")
    expect(page.locator(".verdict")).to_contain_text("庄")
    expect(page.locator(".call .second")).to_contain_text("Banker wins")
    expect(page.locator(".wins .banker")).to_have_text("庄 Banker1")
    expect(page.locator("body")).to_have_attribute("data-animations", "off")  # It has not reloaded.
    for screen in SCREENS:
        page.set_viewport_size(screen)
        page.evaluate("() => new Promise(requestAnimationFrame)")
        assert_in_view_and_apart(page, "#caption, .hand, .call")
        assert_in_view_and_apart(page, PARTS)
    assert_accessible(page)
