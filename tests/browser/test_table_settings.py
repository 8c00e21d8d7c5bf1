"""What staff set on a table, as its players see it."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from baccarat import tables
from baccarat.terms import Limits, Terms
from tests.browser.table import button, chip, expect_rounds, pulse, sit, spot


@pytest.mark.parametrize("name", ["signature", "main_floor"])
def test_an_open_table_follows_its_new_name_and_chips(cast, visit, name):
    table = getattr(cast, name)
    page = sit(visit, cast.player, table)
    table.name, table.chips = "Jade Room", [800, 8800]
    tables.configure(cast.manager, table, table.rule_set.terms)
    if table.is_private:  # A shared table hears through its stream, and may already be reloading.
        pulse(page)
    expect(page.get_by_role("heading", level=1)).to_have_text("Jade Room")
    expect(chip(page, 88)).to_be_visible()


def test_a_high_table_accepts_the_chip_that_it_preselects(cast, visit):
    terms = Terms.preset("commission", ("player", "banker", "tie"))
    limits = dict.fromkeys(terms.limits, Limits(50_000, 10_000_000)) | {"tie": Limits(2500, 500_000)}
    page = sit(visit, cast.player, cast.new_table("salon", replace(terms, limits=limits)))
    spot(page, "banker").click()
    expect(page.locator("#total-bet")).to_have_text("$500.00")
    button(page, "Deal").click()
    expect_rounds(page, 1)
