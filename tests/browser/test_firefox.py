"""The one test in a second browser engine."""

import pytest

from accounts.core import money
from baccarat.models import Bet, Table
from baccarat.terms import Terms
from tests.support.cast import balance
from tests.support.firefox import firefox
from tests.support.floor import finish
from tests.support.stack import wait_until

ENTER = "\ue007"


@pytest.fixture
def window(site, tmp_path):
    with firefox(tmp_path) as window:
        yield window
        assert window.script_errors(site) == []


def test_a_player_signs_in_and_plays_a_private_and_a_shared_round(window, site, cast):
    cast.player.set_password("a long password")
    cast.player.save()
    window.go(site + cast.signature.get_absolute_url())
    window.type("[name=login]", cast.player.username)
    window.type("[name=password]", f"a long password{ENTER}")

    def bet_on(spot):
        window.find('#felt[aria-busy="false"]')
        window.click(f'[data-spot="{spot}"]')
        window.click('[data-action="deal"]')

    def expect_the_wallets_balance():
        wait_until(lambda: window.text("#balance") == money.display(money.from_text(balance(cast.player))))

    bet_on("banker")
    window.find("#result[open]")
    assert Bet.objects.get().spot == "banker"
    expect_the_wallets_balance()
    wait_until(lambda: window.text(".tallies dd:last-child") == "1")

    table = cast.new_table("slow", Terms.preset("no-commission"), mode=Table.Mode.SHARED, betting_seconds=300)
    window.go(site + table.get_absolute_url())
    bet_on("player")
    wait_until(lambda: Bet.objects.count() == 2)
    finish(table)
    window.find("#result[open]")
    expect_the_wallets_balance()
