from datetime import date, timedelta

import pytest

from accounts import cashier
from accounts.models import Approval, Wallet
from accounts.protection import breaks
from accounts.views.breaks import LENGTHS
from baccarat.models import Bet
from baccarat.play import dealer, private
from tests.support.admin import office, submit
from tests.support.api import refusal
from tests.support.cast import balance, play
from tests.support.floor import NATURAL, bet, closed, in_play
from tests.support.protection import refused

DAY = timedelta(days=1)


@pytest.mark.parametrize("length", [1, 183])
def test_no_route_takes_a_bet_until_the_break_ends(cast, api, clock, length):
    client, browser = api(cast.player), office(cast.player)

    def bet_by_every_route():
        for table in (cast.signature, cast.super_six, cast.main_floor, cast.studio):
            form = {"bet-banker": "1", "rules_version": 1, "key": f"{table.slug}-key"}
            if table.is_private:
                shoe, page, route = (
                    private.take_seat(cast.player, table).shoe,
                    "play",
                    f"tables/{table.slug}/play/",
                )
            else:
                round = in_play(table)
                shoe, page, route = round.shoe, "bets", f"rounds/{round.pk}/bets/"
                form["round"] = round.pk
            yield browser.post(f"/tables/{table.slug}/{page}/", form | {"commitment": shoe.commitment})
            yield client.post(route, {"bets": {"banker": "1.00"}})

    assert client.post("exclusions/", {"days": length}).status_code == 201
    clock.advance(length * DAY - timedelta(minutes=1))
    answers = [(answer.status_code, "player_blocked" in answer.text) for answer in bet_by_every_route()]
    assert answers == [(403, True)] * 8
    assert not Bet.objects.exists()
    clock.advance(timedelta(minutes=1))
    list(bet_by_every_route())
    assert Bet.objects.count() == 8
    assert client.get("exclusions/").json() == {"kind": None, "until": None}
    assert "cannot bet" not in browser.get("/").text


def test_bets_settle_and_the_player_can_read_and_withdraw(cast):
    round = bet(cast.player, cast.studio, player="10").round
    breaks.take(cast.player, 183)
    dealer.confirm(cast.dealer, closed(cast, *NATURAL).pk, NATURAL)
    browser = office(cast.player)
    for path in ("/", "/account/"):
        assert "Self-exclusion until" in browser.get(path).text
    assert cast.studio.name not in browser.get("/").text
    for path in ("/history/", f"/history/{round.pk}/", "/wallet/"):
        assert browser.get(path).status_code == 200
    browser.post("/wallet/withdrawals/", {"amount": "1010", "key": "all"})
    cashier.pay(cast.cashier, cashier.withdrawals_of(cast.player).get().pk, "Bank 1")
    assert balance(cast.player) == "0.00"


def test_a_break_can_be_lengthened_but_never_shortened_or_softened(cast, clock):
    breaks.take(cast.player, 7)
    until = breaks.take(cast.player, 200).break_until
    assert refused(breaks.take, cast.player, 183).code == "wrong_state"
    page = f"/admin/accounts/wallet/{cast.player.pk}/break/"
    assert (
        "cannot be shortened"
        in submit(office(cast.admin), page, days=1, reason="Asked", understood="on").text
    )
    assert Wallet.objects.get(pk=cast.player.pk).break_until == until
    clock.advance(199 * DAY)
    assert breaks.take(cast.player, 7).break_kind == "exclusion"
    clock.advance(7 * DAY)
    assert breaks.take(cast.player, 7).break_kind == "time_out"


def test_the_api_refuses_lengths_that_are_neither_kind(cast, api):
    client = api(cast.player)
    for length in (0, -1, 43, 182, 36_526, 10**18, 1.5, "soon", None, True):
        assert refusal(client.post("exclusions/", {"days": length})) == "invalid"
    first = client.post("exclusions/", {"days": 42}, key="once").json()
    assert first["kind"] == "time_out"
    assert (
        client.post("exclusions/", {"days": 42}, key="once").json()
        == first
        == client.get("exclusions/").json()
    )


def test_six_months_on_the_page_is_never_short_of_six_calendar_months():
    (offered,) = (length for length, label in LENGTHS.items() if label == "6 months")
    assert date(2031, 7, 1) + offered * DAY == date(2032, 1, 1)  # No half-year is longer.


def test_the_page_starts_a_break_only_once_it_is_confirmed(cast):
    browser, page = office(cast.player), "/account/break/confirm/?days=184"
    assert browser.get("/account/break/confirm/?days=50").url == "/account/break/"
    assert "Tick the box" in submit(browser, page).text
    assert play(cast.player, cast.signature, banker="1").bets
    after = browser.get(submit(browser, page, understood="on").url).text
    assert "Your self-exclusion has started." in after
    assert "6 weeks" not in after
    assert refused(play, cast.player, cast.signature, banker="1").code == "player_blocked"


def test_staff_start_a_break_and_the_cashier_takes_no_deposit(cast):
    page = f"/admin/accounts/wallet/{cast.player.pk}/"
    cashier.deposit(cast.cashier, cast.player.pk, 1_000_000_00, "Transfer", "R1")
    submit(office(cast.manager), f"{page}break/", days=7, reason="By telephone", understood="on")
    desk = office(cast.cashier)
    assert "Time-out" in desk.get("/admin/accounts/wallet/").text
    assert "take no deposit" in desk.get(f"{page}deposit/").text
    answer = submit(desk, f"{page}deposit/", amount="5", reason="Cash", reference="R2")
    assert "takes no bets or deposits" in answer.text
    answer = submit(office(cast.finance), f"/admin/accounts/approval/{Approval.objects.get().pk}/approve/")
    assert "takes no bets or deposits" in answer.text
    assert balance(cast.player) == "1000.00"
