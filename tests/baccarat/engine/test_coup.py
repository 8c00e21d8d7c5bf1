from itertools import product

import pytest

from baccarat.engine.cards import DECK, POINTS
from baccarat.engine.coup import OutOfCardsError, Pair, Side, deal, hands, next_side
from tests.baccarat.engine.support import plain_hands, plain_total, vectors

WORTH = [rank + "s" for rank in "TA23456789"]


def test_points_of_every_card():
    assert len(set(DECK)) == 52
    assert [POINTS[card] for card in DECK] == [1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 0, 0, 0] * 4


@pytest.mark.parametrize("banker_total", range(10))
def test_every_cell_of_the_drawing_rules(banker_total):
    for player_total, fifth, sixth in product(range(10), repeat=3):
        # Player opens with a 7 and Banker with a 4, so that totals wrap past ten.
        cards = ["7h", "4d", WORTH[player_total - 7], WORTH[banker_total - 4], WORTH[fifth], WORTH[sixth]]
        player, banker = plain_hands(cards)
        used = cards[: len(player) + len(banker)]
        sides = (
            [Side.PLAYER, Side.BANKER] * 2 + [Side.PLAYER] * len(player[2:]) + [Side.BANKER] * len(banker[2:])
        )
        shoe = iter(cards)

        coup = deal(shoe)

        assert (list(coup.player), list(coup.banker), list(coup.cards)) == (player, banker, used)
        assert list(shoe) == cards[len(used) :]
        assert coup.score == (plain_total(player), plain_total(banker), len(player), len(banker))
        assert coup.score.natural == (player_total >= 8 or banker_total >= 8)
        lead = plain_total(player) - plain_total(banker)
        assert coup.score.winner == ("player" if lead > 0 else "banker" if lead < 0 else "tie")
        assert [next_side(cards[:dealt]) for dealt in range(len(used) + 1)] == [*sides, None]
        assert hands(cards) == {Side.PLAYER: player, Side.BANKER: banker}
        for dealt in range(len(used)):
            assert hands(cards[:dealt]) == {
                Side.PLAYER: player[: sides[:dealt].count(Side.PLAYER)],
                Side.BANKER: banker[: sides[:dealt].count(Side.BANKER)],
            }


@pytest.mark.parametrize("dealt", range(6))
def test_too_few_cards_are_refused(dealt):
    with pytest.raises(OutOfCardsError):
        deal(["Ks"] * dealt)


@pytest.mark.parametrize(
    ("first", "second", "pair"),
    [("Ks", "Kd", Pair.MIXED), ("Ks", "Ks", Pair.SUITED), ("Ks", "Qs", Pair.NONE), ("Th", "Jh", Pair.NONE)],
)
def test_a_pair_is_one_rank(first, second, pair):
    assert deal([first, "4s", second, "5s"]).pairs == (pair, Pair.NONE)
    assert deal(["4s", first, "5s", second]).pairs == (Pair.NONE, pair)


def test_a_third_card_makes_no_pair():
    assert deal(["As", "2s", "3s", "Ks", "As", "2s"]).pairs == (Pair.NONE, Pair.NONE)


@pytest.mark.parametrize("case", vectors("rounds"), ids=lambda case: case["shows"])
def test_worked_rounds(case):
    inputs = {"shows", "cards", "rules", "stakes", "returned"}
    assert deal(case["cards"].split()).facts() == {name: case[name] for name in case.keys() - inputs}
