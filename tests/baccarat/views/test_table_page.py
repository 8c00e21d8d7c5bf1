"""What the table page's requests answer when the table, the wallet or the session changes under them."""

import json
import re
from dataclasses import replace
from datetime import timedelta

import pytest

from accounts import cashier
from accounts.controls import approvals
from accounts.models import Approval, Wallet
from baccarat.betting import sessions
from baccarat.display import limit_sign, private_state
from baccarat.models import Bet, FormerSlug, Round
from baccarat.play import private, shared
from baccarat.records import wallet_news
from baccarat.tables import paytable, shoe_change, stopping
from baccarat.terms import Limits, Terms
from tests.support import floor
from tests.support.cast import balance, play, play_to
from tests.support.tables import rename, void

IDLE = timedelta(minutes=31)


@pytest.fixture
def page(client, cast):
    client.force_login(cast.player)

    def ask(method, path, **values):
        answer = getattr(client, method)(f"/tables/{path}/", values, headers={"HX-Request": "true"})
        found = re.search(r'<script id="state"[^>]*>(.*?)</script>', answer.text)
        return json.loads(found[1]) if found else answer.status_code

    return ask


def bet_form(cast, table):
    if table.is_private:
        shoe, form = private.take_seat(cast.player, table).shoe, {}
    else:
        shoe, form = floor.in_play(table).shoe, {"round": floor.in_play(table).pk}
    return form | {"key": "k", "rules_version": 1, "commitment": shoe.commitment, "bet-banker": "10"}


ROUTES = pytest.mark.parametrize(
    ("name", "verb"), [("signature", "play"), ("main_floor", "bets"), ("studio", "bets")]
)


@ROUTES
def test_a_renamed_table_still_answers_at_its_old_address(page, client, cast, name, verb):
    table = getattr(cast, name)
    form = bet_form(cast, table)
    rename(cast, table, "renamed")
    assert page("post", f"{table.slug}/{verb}", **form)["sequence"] > 1
    assert Bet.objects.count() == 1
    assert client.get(table.get_absolute_url())["Location"] == "/tables/renamed/"


@ROUTES
def test_an_address_that_has_gone_takes_no_stake_but_still_answers_a_retry(page, cast, name, verb):
    table = getattr(cast, name)
    path, form = f"{table.slug}/{verb}", bet_form(cast, table)
    first = page("post", path, **form)
    rename(cast, table, "renamed")
    FormerSlug.objects.all().delete()
    assert page("post", path, **form | {"key": "another"}) == 404
    again = page("post", path, **form)
    for part in ("balance", "round", "inPlay"):
        assert again.get(part) == first.get(part)
    assert Bet.objects.count() == 1


def test_an_address_that_has_gone_takes_no_bet_back(page, cast):
    round = floor.bet(cast.player, cast.main_floor, banker="10").round
    assert page("post", "nowhere/take-back", key="k", round=round.pk) == 404
    assert balance(cast.player) == "990.00"


def test_the_api_answers_a_retry_after_a_rename(api, cast):
    def send():
        return api(cast.player).post("tables/signature/play/", {"bets": {"tie": "1"}}, key="k").json()

    table = cast.signature
    first = send()
    rename(cast, table, "renamed")
    assert send() == first
    assert [round.pk for round in Round.objects.all()] == [first["id"]]


def test_the_stamp_changes_with_all_that_a_private_page_shows(page, cast):
    table = cast.super_six
    changes = [
        lambda: cashier.deposit(cast.cashier, cast.player.pk, 100, "Cash", "slip 1"),
        lambda: private.take_seat(cast.player, table, "mine"),
        lambda: play(cast.player, table, tie="1"),
        lambda: shoe_change.end_shoe(cast.manager, private.take_seat(cast.player, table).shoe, "Audit"),
        lambda: Wallet.objects.filter(pk=cast.player.pk).update(blocked_reason="Checks"),
        lambda: stopping.stop_table(cast.manager, table.pk, "A check"),
        lambda: stopping.stop_all(cast.manager, "A check"),
    ]
    for change in changes:
        shown = page("get", "super-six/state")["stamp"]
        assert page("get", "super-six/pulse")["stamp"] == shown
        change()
        assert page("get", "super-six/pulse")["stamp"] != shown


def test_a_pulse_knows_only_its_own_players_keys_and_refuses_nonsense(page, client, cast):
    page("post", "signature/play", **bet_form(cast, cast.signature))
    assert [page("get", "signature/pulse", key=key)["arrived"] for key in ("k", "x", "\0")] == [1, 0, 0]
    assert page("get", "signature/pulse", since="-1") == 400
    for other in (cast.rival, cast.manager):
        client.force_login(other)
        assert not page("get", "signature/pulse", key="k")["arrived"]


def test_every_change_but_the_players_own_bets_is_explained(cast):
    player = cast.player
    won = play_to("player", player, cast.signature, player="100", tie="10").round
    lost = play_to("banker", player, cast.signature, player="20").round
    pushed = play_to("tie", player, cast.signature, player="5").round
    shared.take_back(player, floor.bet(player, cast.main_floor, tie="5").round.pk)
    for round in (won, lost, pushed):
        void(cast, round)
    cashier.decline(cast.cashier, cashier.request_withdrawal(player, 3000).pk, "No papers")
    adjustment = cashier.adjust(cast.cashier, player.pk, -250, "Counted twice", "note 1")
    approvals.approve(cast.manager, Approval.objects.get(subject_id=adjustment.pk, status="pending").pk)
    wallet = Wallet.objects.get(pk=player.pk)
    assert wallet_news.since(wallet, 1) == [
        f"Round {won.pk} at Signature was voided, which took $90.00 from your balance.",
        f"Round {lost.pk} at Signature was voided, which added $20.00 to your balance.",
        f"Round {pushed.pk} at Signature was voided, which left your balance as it was.",
        "A withdrawal took $30.00 from your balance.",
        "A declined or cancelled withdrawal added $30.00 to your balance.",
        "An adjustment by the casino took $2.50 from your balance.",
    ]
    assert wallet_news.since(wallet, wallet.last_sequence) == []


@pytest.mark.parametrize("noticed_by_the_worker", [False, True])
def test_a_seeded_shoe_that_has_not_dealt_outlasts_an_idle_session(cast, clock, noticed_by_the_worker):
    first = play(cast.player, cast.signature, tie="1").round
    assert not private_state.current(cast.player, cast.signature)["state"]["seedLapsed"]
    seeded = private.take_seat(cast.player, cast.signature, "mine").shoe
    clock.advance(IDLE)
    if noticed_by_the_worker:
        assert sessions.end_lapsed() == 1
    round = play(cast.player, cast.signature, tie="1").round
    assert (round.shoe.pk, round.shoe.client_seed) == (seeded.pk, "mine")
    assert round.session_id != first.session_id
    clock.advance(IDLE)  # That seed had its round, so there is nothing to tell.
    assert not private_state.current(cast.player, cast.signature)["state"]["seedLapsed"]


def test_a_seed_cut_short_is_told_of_unless_the_player_left(cast):
    private.take_seat(cast.player, cast.signature, "first")
    sessions.leave(cast.player, cast.signature)
    assert not private_state.current(cast.player, cast.signature)["state"]["seedLapsed"]
    shoe_change.end_shoe(cast.manager, private.take_seat(cast.player, cast.signature, "mine").shoe, "Audit")
    assert private_state.current(cast.player, cast.signature)["state"]["seedLapsed"]


def test_the_limit_sign_claims_no_limit_that_a_bet_does_not_have(cast):
    def sign(slug, **limits):
        terms = Terms.preset("commission", ("player", "banker", "tie", "player_pair", "banker_pair"))
        terms = replace(terms, limits=dict.fromkeys(terms.limits, Limits(100, 900)) | limits)
        return limit_sign.lines(paytable.rows(cast.new_table(slug, terms).rule_set))

    assert sign("even") == [("All bets", (100, 900))]
    assert sign("uneven", banker=Limits(500, 900), player_pair=Limits(100, 200)) == [
        ("Player, Tie", (100, 900)),
        ("Banker", (500, 900)),
        ("side bets", None),
    ]
