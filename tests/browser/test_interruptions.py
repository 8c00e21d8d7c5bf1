import pytest
from playwright.sync_api import expect

from accounts.core import money
from accounts.models import Wallet
from baccarat import tables
from baccarat.engine.shoe import ShoePlan
from baccarat.models import Round
from baccarat.terms import Terms
from tests.browser.table import button, expect_rounds, hold_pulse, result, sit, spot
from tests.support.stack import wait_until


@pytest.fixture
def page(cast, visit):
    page = sit(visit, cast.player, cast.signature)
    spot(page, "banker").click()
    return page


def expect_the_one_round(page, cast):
    expect(result(page)).to_be_visible()
    expect_rounds(page, 1)
    coup = Round.objects.get().coup
    shown = page.locator(".card").evaluate_all("cards => cards.map(card => card.dataset.card)")
    assert shown == [*coup.player, *coup.banker]
    expect(page.locator("#balance")).to_have_text(
        money.display(Wallet.objects.get(pk=cast.player.pk).balance)
    )


@pytest.mark.parametrize("reaches_server", [False, True], ids=["request lost", "answer lost"])
def test_a_dropped_deal_is_retried_with_its_key(page, cast, reaches_server):
    sent = []

    def drop_twice(route):
        sent.append(route.request.post_data)
        if len(sent) > 2:
            assert "No connection" in page.locator("#banner").inner_text()
            return route.continue_()
        if reaches_server:
            route.fetch()
        return route.abort()

    hold_pulse(page)  # Its answer would take the banner down.
    page.route("**/play/", drop_twice)
    button(page, "Deal").click()
    expect_the_one_round(page, cast)
    expect(page.locator("#banner")).to_be_hidden()
    assert sent == [sent[0]] * 3


def test_a_reload_keeps_unplayed_chips_and_shows_a_round_whose_answer_never_came(page, cast):
    page.reload()
    expect(spot(page, "banker")).to_contain_text("$1")
    page.route("**/play/", lambda route: (route.fetch(), route.abort()))
    button(page, "Deal").click()
    wait_until(lambda: page.wait_for_timeout(20) or Round.objects.exists())
    page.unroute_all(behavior="ignoreErrors")
    page.reload()
    expect_the_one_round(page, cast)
    expect(page.locator("#total-bet")).to_have_text("$0.00")


def test_a_second_tab_follows_and_keeps_its_chips(page, cast):
    other = page.context.new_page()
    other.goto(page.url)
    spot(other, "tie").click()
    button(page, "Deal").click()
    expect_the_one_round(page, cast)
    expect_rounds(other, 1)
    expect(other.locator("#balance")).to_have_text(page.locator("#balance").inner_text())
    expect(spot(other, "tie")).to_contain_text("$1")
    button(other, "Deal").click()
    expect_rounds(other, 2)


def test_an_expired_login_leads_to_the_sign_in_page(page):
    hold_pulse(page)
    page.context.clear_cookies(name="sessionid")
    button(page, "Deal").click()
    page.wait_for_url("**/accounts/login/?next=/tables/signature/")
    assert not Round.objects.exists()


def test_changed_rules_are_shown_before_the_bet_is_taken(page, cast):
    hold_pulse(page)
    tables.configure(
        cast.manager, cast.signature, Terms.preset("no-commission", plan=ShoePlan(reshuffle=True))
    )
    button(page, "Deal").click()
    expect(page.locator("#refusal")).to_contain_text("rules have changed")
    expect(page.get_by_label("Limit sign")).to_contain_text("half on 6")
    expect(spot(page, "banker")).to_contain_text("$1")
    assert not Round.objects.exists()
