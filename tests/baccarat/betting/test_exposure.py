"""The worst case, against settling every kind of round."""

import random
from functools import cache
from itertools import product

import pytest

from baccarat.betting import exposure
from baccarat.engine.coup import deal
from baccarat.engine.payouts import settle
from baccarat.terms import Terms

RANKS = "A23456789T"


@cache
def every_kind_of_round():
    """Real cards: each total as two ranks, as a mixed pair and as a suited pair, with any third cards."""
    hands = [(f"{rank}s", "Kh") for rank in RANKS]
    hands += [(f"{rank}s", f"{rank}{suit}") for rank in "A234T" for suit in "sh"]
    coups = (
        deal([player[0], banker[0], player[1], banker[1], f"{fifth}d", f"{sixth}c"])
        for player, banker, fifth, sixth in product(hands, hands, RANKS, RANKS)
    )
    return {(coup.score, coup.pairs): coup for coup in coups}


def test_the_outcomes_are_exactly_those_that_cards_can_make():
    assert exposure.outcomes(8) == set(every_kind_of_round())


@pytest.mark.parametrize("preset", ["commission", "no-commission", "seven-push"])
def test_the_worst_case_is_the_most_that_any_round_pays(cast, preset):
    terms = Terms.preset(preset)
    table, chance = cast.new_table("any", terms), random.Random(preset)
    for size in (1, 2, 3, 5, 8, 13):
        bets = [(chance.choice(list(terms.rules.odds)), chance.randint(100, 9999)) for _ in range(size)]
        most = max(
            sum(settle(terms.rules, spot, stake, coup).returned for spot, stake in bets)
            for coup in every_kind_of_round().values()
        )
        assert exposure.worst_case(table.rules_id, bets) == most, bets


def test_each_bet_is_rounded_by_itself(cast):
    assert exposure.worst_case(cast.signature.rules_id, [("banker", 119)] * 20) == 232 * 20
    assert exposure.worst_case(cast.signature.rules_id, []) == 0
