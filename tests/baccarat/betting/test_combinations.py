"""The table's switches: no Banker with Player, and no side bet without a main bet."""

import pytest

from accounts.core.refusals import Refusal
from baccarat.play import shared
from baccarat.terms import Terms
from tests.support import floor
from tests.support.api import refusal
from tests.support.cast import balance, play
from tests.support.lobby import edit

pytestmark = pytest.mark.django_db


def test_banker_with_player_is_refused_in_one_slip_or_several(cast, api):
    table, client = cast.studio, api(cast.player)
    floor.bet(cast.rival, table, banker="5", player="5")
    edit(cast, table, no_opposite_bets=True)
    round = f"rounds/{floor.in_play(table).pk}"

    def bet(**stakes):
        return client.post(f"{round}/bets/", {"bets": stakes})

    assert client.get("tables/studio/").json()["no_opposite_bets"] is True
    assert refusal(bet(banker="5", player="5")) == "opposite_bets"
    assert bet(banker="5").status_code == bet(banker="5", tie="1").status_code == 200
    assert refusal(bet(player="5")) == "opposite_bets"
    client.post(f"{round}/take-back/", {"spots": ["banker"]})
    assert bet(player="5").json()["balance"] == "994.00"

    # Bets from before the switch stand, but cannot grow.
    floor.bet(cast.rival, table, tie="1")
    with pytest.raises(Refusal, match="both Banker and Player"):
        floor.bet(cast.rival, table, banker="5")


def test_a_side_bet_can_neither_be_placed_nor_left_without_a_main_bet(cast):
    table, player = cast.studio, cast.player
    floor.bet(cast.rival, table, player_pair="1", banker_pair="1")
    edit(cast, table, main_bet_required=True)
    round = floor.in_play(table).pk
    with pytest.raises(Refusal, match="needs a bet on Player, Banker or Tie"):
        floor.bet(player, table, player_pair="1")
    floor.bet(player, table, banker="5")
    floor.bet(player, table, player_pair="1")
    floor.bet(player, table, tie="2")
    shared.take_back(player, round, ["banker"])
    for which in ({"latest": True}, {"spots": ["tie"]}):
        with pytest.raises(Refusal, match="leave a side bet without a main bet"):
            shared.take_back(player, round, **which)
    assert balance(player) == "997.00"
    shared.take_back(player, round)
    assert balance(player) == "1000.00"
    assert len(shared.take_back(cast.rival, round, ["player_pair"]).bets) == 1


def test_both_hold_at_a_private_table(cast):
    table = cast.super_six
    edit(cast, table, no_opposite_bets=True, main_bet_required=True)
    for stakes in ({"banker": "5", "player": "5"}, {"player_pair": "1"}):
        with pytest.raises(Refusal, match="At this table"):
            play(cast.player, table, **stakes)
    assert len(play(cast.player, table, player_pair="1", banker="5").bets) == 2
    with pytest.raises(Refusal, match="offers no main bet"):
        edit(cast, table, Terms.preset("commission", ("player_pair",)))
