"""The example partner, started by its own command on localhost, against the casino on 127.0.0.1."""

import re
import subprocess
import sys
from decimal import Decimal
from ipaddress import ip_network

import pytest
from django.db import connection
from playwright.sync_api import expect

from baccarat.models import Bet
from baccarat.play import preferences
from casino import books
from casino.ops.home import SITE_URL_FILE
from casino.ops.local.ports import LOOPBACK
from casino.partners.models import PartnerPlayer, Transfer
from casino.partners.webhooks import sender
from tests.browser.framing import block_third_party_cookies, takes_third_party_cookies
from tests.browser.table import button, chip, spot
from tests.support.stack import CHECKOUT, clean_environment


@pytest.fixture
def example(site, settings, tmp_path):
    """Its address. It finds the casino through the data folder, as it finds that of scripts/run."""
    (tmp_path / SITE_URL_FILE).write_text(site)
    env = clean_environment() | {
        "CASINO_HOME": str(tmp_path),
        "CASINO_MODE": "local",
        "CASINO_SECRET_KEY": settings.SECRET_KEY,
        "DATABASE_URL": "postgres://{USER}:{PASSWORD}@{HOST}:{PORT}/{NAME}".format(
            **connection.settings_dict
        ),
    }
    command = [sys.executable, CHECKOUT / "scripts/example_partner.py", "--port", "0"]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://localhost:\d+/", process.stdout.readline())[0]
        finally:
            process.terminate()


def test_a_member_moves_money_in_plays_in_the_frame_and_takes_it_out(cast, example, visit, settings):
    cast.signature  # noqa: B018
    preferences.store(PartnerPlayer.objects.get().user, {"animations": "off", "music": "off"})
    page = visit(None, "about:blank")
    block_third_party_cookies(page)
    page.goto(example)
    here, there, events = page.locator("#here"), page.locator("#there"), page.locator("#events li")

    page.get_by_label("Amount").fill("100.00")
    button(page, "Transfer out").click()
    expect(page.get_by_role("alert")).not_to_be_empty()
    button(page, "Transfer in").click()
    expect(there).to_have_text("100.00")
    expect(here).to_have_text("900.00")

    button(page, "Play").click()
    game = page.frame_locator("iframe")
    expect(game.locator("#felt")).to_have_attribute("aria-busy", "false")
    assert not takes_third_party_cookies(page.frames[1])
    chip(game, 25).click()
    spot(game, "banker").click()
    spot(game, "tie").click()
    button(game, "Deal").click()
    expect(events.filter(has_text="bet.settled, by feed:")).to_have_count(2)
    left = 50 + Decimal(sum(Bet.objects.values_list("returned", flat=True))) / 100
    expect(there).to_have_text(f"{left:.2f}")

    settings.CASINO_WEBHOOK_NETWORKS = [ip_network(LOOPBACK)]
    with sender.sending():
        expect(events.filter(has_text="by feed and webhook:")).to_have_count(3)
    assert page.request.post(f"{example}webhooks", data={"id": "unsigned"}).status == 400

    game.locator("[data-way-back]").first.click()
    expect(page.locator("iframe")).to_be_hidden()
    page.get_by_label("Amount").fill(f"{left:.2f}")
    button(page, "Transfer out").click()
    expect(there).to_have_text("0.00")
    expect(here).to_have_text(f"{900 + left:.2f}")
    assert (Transfer.objects.count(), books.reconcile()) == (2, [])
