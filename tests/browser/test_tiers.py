"""A manager copies a table for a tier, and a player's open pages follow their tier and its maximums."""

from playwright.sync_api import expect

from baccarat.models import Table
from baccarat.play import dealer
from casino.http.live import players
from tests.browser.conftest import PHONE
from tests.browser.table import button, sit, spot
from tests.support.lobby import dealer_table
from tests.support.tiers import put_in, tier


def test_a_reserved_table_from_its_copy_to_a_lost_tier(cast, visit, monkeypatch):
    monkeypatch.setattr(players, "EVERY_SECONDS", 0.2)
    gold, original = tier("Gold", 2), dealer_table(cast, "jade")
    put_in(gold, cast.player)

    office = visit(cast.manager, f"/admin/baccarat/table/{original.pk}/change/")
    office.get_by_role("link", name="Copy table").click()
    expect(office.locator("#id_perfect_pair_offered")).to_be_hidden()
    office.get_by_text("More bets").click()
    expect(office.locator("#id_perfect_pair_maximum")).to_be_hidden()
    office.locator("#id_perfect_pair_offered").check()
    office.locator("#id_perfect_pair_maximum").fill("50")
    office.get_by_label("Reserved for").select_option("Gold")
    office.get_by_label("No Banker with Player").check()
    office.get_by_label("No side bet without a main bet").check()
    button(office, "Save").click()
    expect(office.get_by_text("was added")).to_be_visible()
    table = Table.objects.get(slug="jade-2")
    assert table.rule_set.terms.limits["perfect_pair"].maximum == 50_00
    dealer.start_shoe(cast.dealer, table.pk)

    page, multi = sit(visit, cast.player, table, PHONE), visit(cast.player, "/multi/?tables=jade-2")
    spot(page, "perfect_pair").click()
    button(page, "Confirm").click()
    expect(page.locator("#refusal")).to_contain_text("a side bet needs a bet on")
    spot(page, "banker").click()
    spot(page, "player").click()
    expect(page.locator("#refusal")).to_contain_text("both Banker and Player")

    office.goto(f"/admin/accounts/tier/{gold.pk}/change/")
    office.get_by_role("link", name="Change maximums").click()
    office.get_by_label("Banker and Player").fill("20,000")
    office.get_by_label("Reason").fill("Agreed with the hosts")
    button(office, "Change maximums").click()
    expect(page.locator("#refusal")).to_contain_text("Your maximums have changed")
    expect(page.locator(".limit-sign")).to_contain_text("$1 – $20,000")
    expect(multi.locator(".tile-sign")).to_contain_text("$1 – $20,000")
    button(page, "Confirm").click()
    expect(page.locator("#phase")).to_contain_text("Bet accepted")

    put_in(None, cast.player)
    expect(page.locator("#banner")).to_contain_text("reserved for players of the Gold tier")
    expect(multi.locator(".tile-sign")).to_contain_text("$1 – $5,000")
    expect(multi.get_by_role("alert")).to_contain_text("reserved for players of the Gold tier")
    expect(spot(multi, "banker")).to_have_attribute("aria-disabled", "true")
