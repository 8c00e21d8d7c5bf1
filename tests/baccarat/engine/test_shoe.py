import random

import pytest

from baccarat.engine.coup import deal
from baccarat.engine.shoe import ShoePlan, burn_size
from baccarat.engine.shuffle import shuffled


def test_the_burn_is_the_first_card_and_that_many_more():
    assert [burn_size(rank + "s") for rank in "A23456789TJQK"] == [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 11, 11, 11]
    plan = ShoePlan()
    assert plan.burn(bytes(32), "") == ("5d", 6)
    assert plan.deal_at(bytes(32), "", 6).cards == ("Qh", "Kh", "As", "4c", "2d", "Jh")


def test_a_reshuffled_shoe_has_no_burn_and_one_round():
    plan = ShoePlan(reshuffle=True)
    assert plan.burn(bytes(32), "") == (None, 0)
    assert plan.is_last_round(0)
    assert plan.deal_at(bytes(32), "", 0).cards == ("5d", "4d", "Ad", "Tc", "9d")


@pytest.mark.parametrize(
    ("cards_left", "last"),
    [
        pytest.param(15, False, id="the cut card will come out during this round"),
        pytest.param(14, True, id="the cut card is next"),
        pytest.param(9, True, id="the cut card came out in the round before"),
    ],
)
def test_the_cut_card(cards_left, last):
    assert ShoePlan().is_last_round(416 - cards_left) is last


@pytest.mark.parametrize(("decks", "cut_card"), [(1, 11), (1, 35), (2, 14), (8, 399)])
def test_a_shoe_is_dealt_down_in_order_and_never_runs_out(decks, cut_card):
    plan, source = ShoePlan(decks, cut_card=cut_card), random.Random(cut_card)
    for _ in range(100):
        seed = source.randbytes(32)
        cards = list(shuffled(seed, "mine", decks))
        _, position = plan.burn(seed, "mine")
        starts = []
        while not starts or not plan.is_last_round(starts[-1]):
            starts.append(position)
            coup = plan.deal_at(seed, "mine", position)
            assert coup == deal(cards[position:])
            position += len(coup.cards)
        assert starts[-2] < len(cards) - cut_card <= starts[-1] <= len(cards) - 6


@pytest.mark.parametrize(
    ("decks", "cut_card", "message"),
    [(0, 14, "1 to 8"), (9, 14, "1 to 8"), (8, 10, "11 to 399"), (8, 400, "11 to 399"), (1, 36, "11 to 35")],
)
def test_impossible_plans_are_refused(decks, cut_card, message):
    with pytest.raises(ValueError, match=message):
        ShoePlan(decks, cut_card=cut_card)


def test_the_side_bet_stop_is_in_proportion_and_rounded_down():
    assert [ShoePlan(decks).default_side_bet_rounds for decks in range(1, 9)] == [
        6,
        12,
        18,
        25,
        31,
        37,
        43,
        50,
    ]
