"""A page's round takes its fields from the API's serializers."""

from accounts.core import money
from baccarat.display import round_state
from baccarat.serializers.rounds import RoundSerializer
from tests.support import floor
from tests.support.cast import play_to
from tests.support.tables import void


def test_a_page_and_the_api_agree_on_a_round_and_only_the_player_gets_its_bets(cast):
    round, bets, _ = play_to("banker", cast.player, cast.signature, banker="10", tie="1")
    answer, page = RoundSerializer.of(round, bets), round_state.with_bets(round, bets)

    assert set(round_state.public(round)) == {"id", "status", "winner", "steps", "verdict"}
    for state in (answer, page):
        assert (state["id"], state["status"], state["winner"]) == (round.pk, "settled", "banker")
    for bet, stack in zip(answer["bets"], page["bets"], strict=True):
        assert (stack["spot"], stack["result"]) == (bet["spot"], bet["result"])
        for amount in ("stake", "returned", "commission"):
            assert money.to_text(stack[amount]) == bet[amount]


def test_a_page_crowns_nobody_in_a_void_round(cast):
    round = play_to("banker", cast.player, cast.signature, banker="10").round
    void(cast, round)
    round.refresh_from_db()
    assert (RoundSerializer.of(round)["winner"], round_state.public(round)["winner"]) == ("banker", None)


def test_top_ups_that_are_in_play_make_one_stack_with_nothing_returned(cast):
    for stake in ("10", "15"):
        floor.bet(cast.player, cast.main_floor, banker=stake)
    assert round_state.stacks(floor.in_play(cast.main_floor).bets.all()) == [
        {"spot": "banker", "name": "Banker", "stake": 2500, "returned": 0, "commission": 0, "result": ""}
    ]
