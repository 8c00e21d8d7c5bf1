"""The house edge in a part-dealt shoe."""

from dataclasses import replace
from fractions import Fraction

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from baccarat import tables
from baccarat.engine.shoe import ShoePlan
from baccarat.models import Table
from baccarat.play import dealer
from baccarat.rounds import lifecycle
from baccarat.shoes import edges
from baccarat.terms import Terms
from tests.support.admin import office
from tests.support.cast import play
from tests.support.floor import bet, finish, in_play, reveal, step

WATCH = "/admin/floor/shoes/"
SPOTS = ("player", "banker", "tie", "player_pair")


def edges_at(table):
    shoe = lifecycle.active_shoe(table)
    return {edge.name: edge for edge in edges.of_shoes([shoe])[shoe]}


def pair_edge(seen, decks):
    """A pair pays 11 to 1."""
    left = [4 * decks - sum(card[0] == rank for card in seen) for rank in "A23456789TJQK"]
    return 1 - 12 * Fraction(sum(n * (n - 1) for n in left), sum(left) * (sum(left) - 1))


def test_only_the_burn_card_and_finished_rounds_count(cast):
    table = cast.new_table("floor", Terms.preset("commission", SPOTS), mode="shared", squeeze=False)
    burn = lifecycle.active_shoe(table).burn_card
    before = edges_at(table)
    assert before["Player Pair"].now == pair_edge([burn], 8)

    bet(cast.player, table, banker="10.00")
    assert "??" in step(table).cards
    assert edges_at(table) == before
    reveal(table)
    assert edges_at(table) == before

    cards = finish(table).cards.split()
    assert edges_at(table)["Player Pair"].now == pair_edge([burn, *cards], 8)


def test_no_seed_is_read(cast):
    bet(cast.player, cast.main_floor, banker="10.00")
    play(cast.player, cast.super_six, banker="10.00")
    client = office(cast.manager)
    with CaptureQueriesContext(connection) as captured:
        watched = client.get(WATCH).context["shoes"]
        client.get("/admin/")
    assert [shoe.player for shoe, *_ in watched] == [None, cast.player]
    assert not [query for query in captured if "shoeseed" in query["sql"]]


@pytest.mark.parametrize(("last_round", "state"), [(9, "still open"), (2, "shut by the late stop")])
def test_a_bet_that_has_turned_is_flagged(cast, last_round, state):
    terms = replace(Terms.preset("commission", SPOTS, ShoePlan(decks=1)), side_bet_rounds=last_round)
    table = Table(slug="studio", name="Studio", mode="dealer")
    tables.configure(cast.manager, table, terms, low_rtp_confirmed=True)
    shoe = dealer.start_shoe(cast.dealer, table.pk)
    client = office(cast.manager)
    assert "favours players" not in client.get(WATCH).text

    seen = []
    for rank in "4983":  # Whole ranks leave, so the rest pair more often.
        cards = [f"{rank}{suit}" for suit in "shdc"]
        round = dealer.close_betting(cast.dealer, in_play(table).pk)
        dealer.submit_cards(cast.dealer, round.pk, cards)
        seen += cards

    edge = edges_at(table)["Player Pair"]
    assert edge.now == pair_edge(seen, 1) == Fraction(-1, 35)
    watch = client.get(WATCH).text
    assert "−2.8571%" in watch
    assert f"Player Pair favours players: {state}" in watch
    page = f"/admin/baccarat/shoe/{shoe.pk}/change/"
    assert f"Favours players: {state}" in client.get(page).text
    assert "House edge" not in office(cast.dealer).get(page).text
    assert office(cast.dealer).get(WATCH).status_code == 403
